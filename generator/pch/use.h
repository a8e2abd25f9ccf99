// Decides, as a compile starts, whether a precompiled header still means what its source does.
#pragma once

#include "generator/exec/step_run.h"
#include "generator/graph/step_spec.h"

namespace kgen {

// Runs the step's compile from the planned header, or from the nearest one below it that fits the
// source. Returns false if none fits, or if the plain command would not have said the same; the
// caller then runs that, so errors are its own and a shortcut never causes one.
bool compile_with_precompiled(StepRun& step, const CompileSpec& spec);

}  // namespace kgen
