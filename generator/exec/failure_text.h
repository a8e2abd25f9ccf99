// What a step prints of a tool's errors.
#pragma once

#include <string>

#include "generator/exec/step_run.h"

namespace kgen {

// The tool's `messages`, with sources named in place of kgen's own files. When another pass of the
// source has printed the same in this run of Ninja, one line that says so.
std::string failure_text(const StepRun& step, const std::string& messages);

}  // namespace kgen
