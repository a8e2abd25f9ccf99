#include "generator/actions/action.h"
#include "rules/system/failure.h"

namespace kgen {

void run_take(StepRun&) { throw Failure("--join is not built yet"); }

}  // namespace kgen
