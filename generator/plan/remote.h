// --remote: marks the steps that a worker may stand in for; the actions do the rest.
#pragma once

#include "generator/plan/planner.h"

namespace kgen {

void plan_remote(Planner& planner);

}  // namespace kgen
