// Hands a step whose inputs are all known to a remote worker.
#pragma once

#include "generator/exec/step_run.h"
#include "rules/base/process.h"

namespace kgen {

// Runs `command`, which writes the temporary file. A compile must have noted its headers.
ProcessResult run_remotely(StepRun& step, const Strings& command);

// Runs it on this machine, a few at a time however many steps wait for workers.
ProcessResult run_locally_in_turn(StepRun& step, const Strings& command);

// Covers the step's tools, and the names and content of `files`.
Hash content_key(const StepRun& step, const Strings& files);

}  // namespace kgen
