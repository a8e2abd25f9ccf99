// Takes one step's output from ccache or sccache, or runs the step and keeps it there.
#pragma once

#include <functional>

#include "generator/exec/step_run.h"

namespace kgen {

void run_cached(StepRun& step, const std::function<void(StepRun&)>& run);

}  // namespace kgen
