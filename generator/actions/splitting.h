// Whether a source is worth a second compiler process, which lets some edits stop before it.
#pragma once

#include "generator/actions/step_run.h"

namespace kgen {

// A small source without template libraries generates its code faster than clang starts.
bool is_light_source(const StepRun& step);

}  // namespace kgen
