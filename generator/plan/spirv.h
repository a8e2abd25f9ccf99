// amdgcnspirv: the runtime generates the code, so there is no back end and no lld.
#pragma once

#include "generator/plan/unit.h"

namespace kgen {

// Writes the SPIR-V of the unit, to `output` if that is given, and returns its path.
std::string plan_spirv(Planner& planner, const Unit& unit, bool rdc, std::string output);

}  // namespace kgen
