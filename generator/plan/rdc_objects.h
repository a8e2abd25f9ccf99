// Takes and makes the standard objects of `-fgpu-rdc`, whose device code is not linked yet.
#pragma once

#include "generator/plan/planner.h"

namespace kgen {

// What a prebuilt object or archive brings to `output`: one host file, and a module for each
// architecture if it has such device code. `path` is absolute.
HostParts plan_prebuilt(Planner& planner, const Output& output, const std::string& path,
                        Location where);

// Returns the path of `host_object` with the bitcode packed into it. `label` is the step's.
std::string plan_standard_object(Planner& planner, const Output& output, const std::string& label,
                                 const std::string& host_object,
                                 const std::vector<ArchFile>& bitcode);

}  // namespace kgen
