// Device code that is already linked: prebuilt code objects and bundles, and those of dependencies.
#pragma once

#include <optional>
#include <string>

#include "generator/plan/device_code.h"

namespace kgen {

// The target IDs in a prebuilt file; nothing for one that the build has yet to make.
std::optional<std::vector<TargetId>> prebuilt_ids(Planner& planner, const Source& source);

// Whether the unit's sources are linked code. Refuses a mix of those and others.
bool is_ready_code(const Unit& unit);

// Unbundles or copies the one that runs on the unit's architecture; "" when none does.
std::string plan_ready_code(Planner& planner, const Unit& unit, std::string output = {});

std::string plan_unbundle(Planner& planner, const std::string& bundle, const Arch* arch,
                          std::string output = {});

}  // namespace kgen
