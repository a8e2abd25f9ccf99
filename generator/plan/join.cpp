#include "generator/plan/join.h"
#include "rules/system/failure.h"

namespace kgen {

void plan_join(Planner& planner) {
  if (!planner.options.join.empty()) throw Failure("--join is not built yet");
}

}  // namespace kgen
