// Hands a step whose inputs are all known to ccache or to a remote worker.
#pragma once

#include "generator/actions/step_run.h"
#include "rules/system/process.h"

namespace kgen {

// Runs `command`, which writes the draft, in the way that the step's `send` option names. A compile
// must have noted its headers.
ProcessResult send_step(StepRun& step, const Strings& command);

// Runs it on this machine, a few at a time however many steps wait for workers.
ProcessResult run_in_turn(StepRun& step, const Strings& command);

// Covers the step's tools, and the names and content of `files`.
Hash content_key(const StepRun& step, const Strings& files);

// Calls the cache with a stand-in for a compile of a `.i` file, which it hashes as it is.
ProcessResult run_as_compile(const StepRun& step, const Strings& compile, const std::string& output,
                             const Strings& settings);

// The environment of a call of the launcher, without the settings that would make a hit unsound.
Strings launcher_environment();

}  // namespace kgen
