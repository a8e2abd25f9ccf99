// Running the toolchain's programs for a step.
#pragma once

#include <string>

#include "generator/exec/step_run.h"
#include "rules/base/process.h"

namespace kgen {

// Linux caps an argument or a variable at 128 KiB.
inline constexpr size_t longest_tool_command = 100'000;

// What to put in the slots of a step's recipe, in place of its own.
struct Filling {
  std::optional<Strings> inputs;
  std::optional<std::string> output;
  std::optional<Strings> form;
};

// By default it writes the temporary file.
Strings tool_command(const StepRun& step, const Filling& filling = {});
// Ninja strips the colours again unless it writes to a terminal.
Strings with_colour(Strings command);

// For a HIP step: the compiler with all that gives a source its meaning, and the source if the step
// has one. It names no output. Empty for any other step.
Strings source_command(const StepRun& step);
// Runs it apart from the environment's say, through a response file if it is long.
ProcessResult run_locally(StepRun& step, Strings command, const Strings& environment = {},
                          std::optional<std::string_view> stop_at = {});

// Prints and records what the tool said, and throws ToolFailed unless it succeeded.
void report_or_throw(StepRun& step, const ProcessResult& result);

// The files that arguments name, such as a version script.
Strings named_files(const StepRun& step);
void note_named_files(StepRun& step);

// Covers the step's tools, and the names and content of `files`.
Hash content_key(const StepRun& step, const Strings& files);

}  // namespace kgen
