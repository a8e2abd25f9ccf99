// Sends steps through a compiler cache or to remote execution.
#pragma once

#include "generator/plan/planner.h"

namespace kgen {

void plan_distribution(Planner& planner);

}  // namespace kgen
