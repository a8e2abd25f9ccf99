// A source with HIP's kernels that is compiled as plain C++, because of its extension.
#pragma once

#include "generator/exec/step_run.h"

namespace kgen {

// Call it once a compile has ended. Prints a hint if the source is such a one.
void hint_at_hip(StepRun& step, bool has_failed);

}  // namespace kgen
