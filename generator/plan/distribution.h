// Sends steps through a compiler cache or to remote execution.
#pragma once

#include "generator/plan/planner.h"

namespace kgen {

void plan_distribution(Planner& planner);

// Searches the PATH that the build was first generated under.
std::optional<std::string> find_in_path(Planner& planner, const std::string& name);

}  // namespace kgen
