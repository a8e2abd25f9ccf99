// Compiles through a compiler cache, and makes up for what such caches overlook.
#pragma once

#include "generator/exec/step_run.h"

namespace kgen {

// The environment of a call of the launcher, without the settings that would make a hit unsound.
Strings launcher_environment();

// Writes the temporary file and notes what the compile read. Throws ToolFailed.
void compile_through_launcher(StepRun& step, const Strings& command);

}  // namespace kgen
