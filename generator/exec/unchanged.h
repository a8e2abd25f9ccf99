// Ninja runs a step whose input has a new mtime. If the content is the same, no tool needs to.
#pragma once

#include "generator/exec/step_run.h"

namespace kgen {

// Ends the step as its last run did, if that had the same arguments and inputs and its output is
// still there. Returns whether it has.
bool finish_if_unchanged(StepRun& step);

}  // namespace kgen
