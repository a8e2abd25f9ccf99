// Looks into IR that kgen did not compile, which no LLVM tool would check.
#pragma once

#include "generator/actions/step_run.h"

namespace kgen {

// Throws a Failure when the input of the compile `command` is for another chip or version.
void check_foreign_ir(StepRun& step, Strings command);

}  // namespace kgen
