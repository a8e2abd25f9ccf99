#include "generator/plan/distribution.h"
#include "rules/system/failure.h"

namespace kgen {

void plan_distribution(Planner& planner) {
  if (planner.options.remote || !planner.options.launcher.empty())
    throw Failure("distribution is not built yet");
}

}  // namespace kgen
