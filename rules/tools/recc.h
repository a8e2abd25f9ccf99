// What recc needs in order to send a step away.
#pragma once

#include "rules/base/failure.h"
#include "rules/base/process.h"

namespace kgen {

// Without one, recc would try a port of this machine.
inline void require_remote_server() {
  if (!environment_variable("RECC_SERVER").empty()) return;
  throw Failure("--remote needs a server, and RECC_SERVER names none",
                "export RECC_SERVER=grpc://HOST:PORT or unix:SOCKET, for kgen and for ninja");
}

}  // namespace kgen
