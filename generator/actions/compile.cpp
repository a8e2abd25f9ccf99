// Compiles a source, with a precompiled header where one fits, and finishes a split compile.
#include <fmt/format.h>

#include "generator/actions/action.h"
#include "generator/cache/launcher_runner.h"
#include "generator/exec/header_reads.h"
#include "generator/exec/remote_exec.h"
#include "generator/exec/tools.h"
#include "generator/pch/use.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"
#include "rules/tools/clang.h"
#include "rules/tools/foreign_ir.h"

namespace kgen {
namespace {

// Ninja strips the colours again unless it writes to a terminal.
Strings with_colour(Strings command) {
  if (environment_variable("NO_COLOR").empty()) command.emplace_back("-fcolor-diagnostics");
  return command;
}

bool has_headers(const StepRun& step) { return step.option("headers") != "none"; }

void note_sources(StepRun& step, const std::string& depfile) {
  step.note_read(step.inputs.at(0));
  if (has_headers(step)) note_headers(step, depfile);
  note_assembler_files(step);
}

void compile_here(StepRun& step, Strings command) {
  const std::string depfile = step.scratch(".d");
  if (has_headers(step)) append(command, header_list_flags(depfile));
  if (!compile_with_precompiled(step, command)) report_or_throw(step, run_locally(step, command));
  note_sources(step, depfile);
}

void scan_and_compile(StepRun& step, const Strings& command) {
  const std::string depfile = step.scratch(".d");
  Strings scan = command;
  append(scan, header_list_flags(depfile));
  append(scan, {"-w", "-E"});
  // Its errors come again.
  run_locally(step, scan);
  report_or_throw(step, run_locally(step, command));
  note_sources(step, depfile);
}

void scan_and_send(StepRun& step, const Strings& command) {
  const std::string depfile = step.scratch(".d");
  if (has_headers(step)) {
    // Only the preprocessor runs, and the compile will repeat its warnings.
    Strings scan = command;
    const auto stop = std::ranges::search(scan, Strings{"-Xclang", "-emit-obj"});
    scan.erase(stop.begin(), stop.end());
    append(scan, header_list_flags(depfile));
    append(scan, {"-w", "-S", "-Xclang", "-Eonly"});
    const ProcessResult result = run_locally_in_turn(step, scan);
    if (!result.ok()) report_or_throw(step, result);
  }
  note_sources(step, depfile);
  report_or_throw(step, run_remotely(step, command));
}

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
  append(command, emit_flags(true, Emit::object));
  append(command, header_list_flags(depfile));
  append(command, {"-o", step.temporary()});
  ProcessResult result = run_locally(step, command);
  result.output = without_repeats(result.output, front_end.messages);
  report_or_throw(step, result);
  note_headers(step, depfile);
}

}  // namespace

void run_compile(StepRun& step) {
  Strings command = with_colour(tool_command(step));
  // Generation has not seen IR that the build makes.
  if (const auto version = parse_integer(step.option("foreign-ir"))) {
    ForeignIr::read(command[0], join_path(step.layout.ninja_dir, step.inputs.at(0)))
        .require(step.inputs[0], TargetId::parse(step.option("arch")), static_cast<int>(*version));
  }
  const std::string way = step.option("send");
  if (way == "launcher") {
    compile_through_launcher(step, command);
  } else if (step.option("headers") == "scan") {
    scan_and_compile(step, tool_command(step));
  } else if (way.empty()) {
    compile_here(step, command);
  } else {
    scan_and_send(step, command);
  }
  note_named_files(step, step.command);
  step.record.source_command = source_command(step);
  step.commit();
}

void run_generate_code(StepRun& step) {
  run_recipe(step);
  // For -save-temps.
  if (const std::string assembly = step.option("assembly"); !assembly.empty()) {
    Strings command = step.command;
    std::ranges::replace(command, std::string("-emit-obj"), std::string("-S"));
    std::ranges::replace(command, step.output, assembly);
    run_locally(step, command);
  }
  step.commit();
}

void run_back_end(StepRun& step) {
  // Without the source, it can neither say where a warning or an error is nor heed a pragma.
  const ProcessResult result = run_locally(step, tool_command(step), {}, "");
  if (!result.ok() || !result.output.empty()) {
    const std::optional<Record> front_end = Record::load(step.layout, step.inputs.at(0));
    if (!front_end || front_end->source_command.empty()) {
      remove_file(step.inputs[0]);
      throw Failure(fmt::format("the record of '{}' is gone", step.inputs[0]), "run ninja again");
    }
    compile_in_one_call(step, *front_end);
  }
  step.commit();
}

}  // namespace kgen
