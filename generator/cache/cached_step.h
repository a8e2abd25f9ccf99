// Takes one step's output from ccache or sccache, or runs the step and keeps it there.
#pragma once

#include "generator/exec/step_run.h"

namespace kgen {

void run_cached(StepRun& step, void (*run)(StepRun&));

}  // namespace kgen
