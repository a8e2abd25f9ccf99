// The step that compiles one source, for one architecture or for the host.
#pragma once

#include "generator/plan/planner.h"

namespace kgen {

// Of the file that stands for the fat binary in a host pass.
inline constexpr std::string_view placeholder_name = "placeholder.hipfb";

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

// One clang call for these passes of a HIP source, as a person would write it; a host pass comes
// last. Returns its host object or linked code object, or "" if the passes differ in their options.
std::string plan_single_call(Planner& planner, const std::vector<CompileRequest>& passes,
                             std::string output = {});

// The version that these settings ask for, or else the default; 0 for `none`. Refuses one that the
// compiler or the architecture lacks.
int code_object_version(const Planner& planner, const Values& settings, const Arch& arch);

}  // namespace kgen
