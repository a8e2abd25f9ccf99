// --launcher: which steps go through a compiler cache, and how.
#pragma once

#include "generator/plan/planner.h"

namespace kgen {

// Sets `planner.launcher`, before any target is planned.
void find_launcher(Planner& planner);
void plan_launcher(Planner& planner);

}  // namespace kgen
