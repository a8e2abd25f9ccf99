// Takes device code from the build folders of CI jobs.
#pragma once

#include "generator/plan/planner.h"

namespace kgen {

void plan_join(Planner& planner);

}  // namespace kgen
