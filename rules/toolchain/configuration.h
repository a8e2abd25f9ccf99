// What clang's configuration files do to a compile.
#pragma once

#include <string>

#include "rules/toolchain/compiler.h"

namespace kgen {

// See Toolchain::configured_flag. Runs nothing when the compiler reads no configuration file.
std::string probe_configured_flag(const Compiler& compiler, const HipSdk& hip,
                                  const DeviceLibraries& libraries);

}  // namespace kgen
