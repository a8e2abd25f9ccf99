// The step that compiles one source, for one architecture or for the host.
#pragma once

#include "generator/plan/planner.h"

namespace kgen {

struct CompileRequest {
  const Source& source;
  // Null only for a host pass that serves all architectures.
  const Arch* arch = nullptr;
  bool for_host = false;
  bool rdc = false;
  Emit emit = Emit::object;
  int code_object_version = 0;
  std::string fat_binary;
};

// Returns the output. For Emit::object, the front and back end may be two steps.
std::string plan_compile(Planner& planner, const CompileRequest& request);

// The version that these settings ask for, or else the default; 0 for `none`. Refuses one that the
// compiler or the architecture lacks.
int code_object_version(const Planner& planner, const Values& settings, const Arch& arch);

// `flags`, then `device_flags` or `host_flags`.
Strings user_flags(Planner& planner, const Values& settings, bool for_host);

}  // namespace kgen
