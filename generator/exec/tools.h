// Running the toolchain's programs for a step.
#pragma once

#include <string>

#include "generator/exec/step_run.h"
#include "rules/base/process.h"

namespace kgen {

// Linux caps an argument or a variable at 128 KiB.
inline constexpr size_t longest_tool_command = 100'000;

// The step's command, writing to the temporary file.
Strings tool_command(const StepRun& step);

// For a HIP step: the compiler with all that gives a source its meaning, and the source if the step
// has one. It names no output. Empty for any other step.
Strings source_command(const StepRun& step);
// Runs it apart from the environment's say, through a response file if it is long.
ProcessResult run_locally(StepRun& step, Strings command, const Strings& environment = {},
                          std::optional<std::string_view> stop_at = {});
// The same, or through a cache or a worker if the plan says so.
ProcessResult run_llvm_tool(StepRun& step, const Strings& command, const Strings& environment = {});
// Prints and records what the tool said, and throws ToolFailed unless it succeeded.
void report_or_throw(StepRun& step, const ProcessResult& result);
// Both of those, for `tool_command`; notes every file that it names or reports.
void run_recipe(StepRun& step);
// The flags that make a linker report its inputs in `depfile`, if the step's recipe has such.
Strings dependency_flags(const StepRun& step, const std::string& depfile);

// The files that arguments name, such as a version script.
Strings named_files(const StepRun& step, const Strings& command);
void note_named_files(StepRun& step, const Strings& command);

}  // namespace kgen
