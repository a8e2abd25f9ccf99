// Compiles a source, with a precompiled header where one fits, and finishes a split compile.
#include "generator/actions/action.h"
#include "generator/actions/headers.h"
#include "generator/actions/launcher.h"
#include "generator/actions/sending.h"
#include "generator/exec/tools.h"
#include "generator/pch/use.h"
#include "rules/clang.h"
#include "rules/foreign_ir.h"
#include "rules/system/paths.h"

namespace kgen {
namespace {

// Ninja strips the colours again unless it writes to a terminal.
Strings with_colour(Strings command) {
  if (environment_variable("NO_COLOR").empty()) command.emplace_back("-fcolor-diagnostics");
  return command;
}

// On any failure the plain command runs, so errors are its own and a shortcut never causes one.
bool compiles_with_precompiled(StepRun& step, Strings command) {
  const std::string header = fitting_precompiled(step);
  if (header.empty()) return false;
  const Strings environment = prepare_for_precompiled(command, header);
  const ProcessResult result = run_here(step, command, environment);
  if (!result.ok()) return false;
  pass_on(step, {.output = without_precompiled_paths(result.output, step.inputs.at(0))});
  step.record.precompiled = header;
  return true;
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
  if (!compiles_with_precompiled(step, command)) pass_on(step, run_here(step, command));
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
    const ProcessResult result = run_in_turn(step, scan);
    if (!result.ok()) pass_on(step, result);
  }
  note_sources(step, depfile);
  pass_on(step, send_step(step, command));
}

}  // namespace

void run_compile(StepRun& step) {
  Strings command = with_colour(draft_command(step));
  // Generation has not seen IR that the build makes.
  if (const auto version = parse_integer(step.option("foreign-ir"))) {
    ForeignIr::read(command[0], join_path(step.layout.ninja_dir, step.inputs.at(0)))
        .require(step.inputs[0], TargetId::parse(step.option("arch")), static_cast<int>(*version));
  }
  const std::string way = step.option("send");
  if (way == "launcher") {
    compile_through_launcher(step, command);
  } else if (way.empty()) {
    compile_here(step, command);
  } else {
    scan_and_send(step, command);
  }
  note_named_files(step, step.command);
  step.record.whole_command = whole_compile(draft_command(step));
  step.commit();
}

void run_back_end(StepRun& step) {
  ProcessResult result = run_llvm_tool(step, with_colour(draft_command(step)));
  const std::optional<Record> front_end = Record::load(step.layout, step.inputs.at(0));
  // Without the source, the back end cannot say where an error is, nor heed a pragma against it.
  if (!result.ok() && front_end && !front_end->whole_command.empty()) {
    Strings command = with_colour(front_end->whole_command);
    append(command, {"-o", step.draft()});
    result = run_here(step, command);
  }
  pass_on(step, result);
  step.commit();
}

}  // namespace kgen
