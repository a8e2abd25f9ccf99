// Finishes a split compile.
#include "generator/actions/back_end.h"

#include <fmt/format.h>

#include "generator/actions/action.h"
#include "generator/exec/header_reads.h"
#include "generator/exec/tools.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/tools/clang.h"

namespace kgen {

namespace {

// The front end has printed its own already.
std::string without_repeats(const std::string& messages, const std::string& earlier) {
  const Strings lines = split(messages, "\n");
  const Strings known = split(earlier, "\n");
  std::string rest;
  for (auto line = std::ranges::mismatch(lines, known).in1; line != lines.end(); ++line) {
    rest += *line + "\n";
  }
  return rest;
}

// The step then depends on the source, where a pragma may turn a warning into an error.
void compile_in_one_call(StepRun& step, const Record& front_end) {
  const std::string depfile = step.scratch(".d");
  Strings command = with_colour(front_end.source_command);
  append(command, emit_flags(!step.context.is_host_pass, Emit::object));
  append(command, header_list_flags(depfile));
  append(command, {"-o", step.temporary()});
  ProcessResult result = run_locally(step, command);
  result.output = without_repeats(result.output, front_end.messages);
  report_or_throw(step, result);
  note_headers(step, command, depfile);
}

}  // namespace

void compile_in_one_call(StepRun& step, const std::string& module) {
  const std::optional<Record> front_end = Record::load(step.layout, module);
  if (!front_end || front_end->source_command.empty()) {
    remove_file(module);
    throw Failure(fmt::format("the record of '{}' is gone", module), "run ninja again");
  }
  compile_in_one_call(step, *front_end);
}

void run_back_end(StepRun& step, const BackEndSpec& /*spec*/) {
  // Without the source, it can neither say where a warning or an error is nor heed a pragma.
  const ProcessResult result = run_locally(step, tool_command(step), {}, "");
  if (!result.ok() || !result.output.empty()) compile_in_one_call(step, step.inputs.at(0));
  step.commit();
}

}  // namespace kgen
