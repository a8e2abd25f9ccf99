// What the other targets of a project need to know of its `llvm_toolchain`.
#pragma once

#include <string>

#include "generator/plan/planner.h"

namespace kgen {

// Whether the present target may lack a tool because the project's own toolchain is not in use yet.
bool awaits_own_toolchain(const Planner& planner);
// How to build and use that toolchain.
std::string own_toolchain_hint(const Planner& planner);

}  // namespace kgen
