// What a back end does in place of printing a message.
#pragma once

#include <string>

#include "generator/exec/step_run.h"

namespace kgen {

// Writes the step's temporary file with the plain command of the front end that made `module`. The
// step then depends on the source, where a pragma may turn a warning into an error.
void compile_in_one_call(StepRun& step, const std::string& module);

}  // namespace kgen
