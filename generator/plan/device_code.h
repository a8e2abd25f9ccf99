// The three pipelines: from a unit to linked device code.
#pragma once

#include <string>

#include "generator/plan/unit.h"

namespace kgen {

// Runs opt on linked bitcode.
std::string plan_optimisation(Planner& planner, const Unit& unit, std::string input);
// Writes a loadable ELF file, to `output` if that is given, and returns its path.
std::string plan_device_code(Planner& planner, const Unit& unit, std::string output = {});
std::vector<KernelLimit> limits_of(const Values& settings);

}  // namespace kgen
