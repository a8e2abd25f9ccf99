// The setting `partitions`: where it applies, and its steps.
#pragma once

#include <string>

#include "generator/plan/unit.h"

namespace kgen {

// Whether the compile is partitioned, and so must be split whatever its size.
bool is_partitioned(Planner& planner, const Compilation& compilation, const Arch* arch, Emit emit);

// Adds the back end of a split compile, whole or in parts, and returns the object.
std::string plan_back_end(Planner& planner, Step back_end, const Compilation& compilation,
                          const PlainCall& call, Hash cuid);

// Returns what a link of bitcode takes in place of `modules`. `is_hip_lto` says that it links as
// clang links HIP.
Strings partition_link(Planner& planner, const Unit& unit, Strings modules, const PlainCall& call,
                       bool is_hip_lto);

}  // namespace kgen
