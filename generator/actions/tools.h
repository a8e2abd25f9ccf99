// Running the toolchain's programs for a step.
#pragma once

#include <string>

#include "generator/actions/step_run.h"
#include "rules/system/process.h"

namespace kgen {

// The step's command, writing to the draft.
Strings draft_command(const StepRun& step);

// Runs it apart from the environment's say, through a response file if it is long.
ProcessResult run_llvm_tool(StepRun& step, Strings command, const Strings& environment = {});
// Prints what the tool said, and throws ToolFailed unless it succeeded.
void pass_on(const ProcessResult& result);
// Both of those, for `draft_command`; notes every file that it names or reports.
void run_recipe(StepRun& step);
// The flags that make a linker report its inputs in `depfile`, if the step's recipe has such.
Strings dependency_flags(const StepRun& step, const std::string& depfile);

// Notes the files that arguments name, such as a version script.
void note_named_files(StepRun& step, const Strings& command);

}  // namespace kgen
