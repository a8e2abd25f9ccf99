// Finds the libraries that `libs` and `pkg_config` name.
#pragma once

#include "generator/plan/planner.h"

namespace kgen {

// What they bring to `output`. One with device code to link comes as an object, and any other as a
// library. `inherited_folders` are the `lib_dirs` of the dependencies.
HostParts plan_outside_libraries(Planner& planner, const Output& output,
                                 const std::vector<Value>& inherited_folders);

}  // namespace kgen
