#include "generator/exec/runner.h"

#include "generator/exec/header_reads.h"
#include "generator/exec/tools.h"
#include "rules/base/files.h"

namespace kgen {

namespace {

Strings dependency_flags(DependencyFlag way, const std::string& depfile) {
  if (way == DependencyFlag::none) return {};
  const std::string flag = "--dependency-file=" + depfile;
  return way == DependencyFlag::direct ? Strings{flag} : Strings{"-Xlinker", flag};
}

}  // namespace

void LocalRunner::run_tool(StepRun& step) {
  const std::string depfile = step.scratch(".d");
  Strings command = tool_command(step);
  append(command, dependency_flags(step.context.dependency_flag, depfile));
  report_or_throw(step, run_locally(step, command));
  note_named_files(step);
  for (const std::string& path : parse_depfile(try_read_file(depfile).value_or(""))) {
    if (is_file(path)) step.note_read(path);
  }
}

void LocalRunner::compile(StepRun& step, const CompileSpec& spec) {
  const std::string depfile = step.scratch(".d");
  Strings command = tool_command(step);
  if (spec.headers == HeaderList::from_scan) {
    Strings scan = command;
    append(scan, header_list_flags(depfile));
    append(scan, {"-w", "-E"});
    // Its errors come again.
    run_locally(step, scan);
  } else {
    command = with_colour(std::move(command));
    if (spec.headers == HeaderList::from_compile) append(command, header_list_flags(depfile));
  }
  report_or_throw(step, run_locally(step, command));
  note_compile_reads(step, spec, depfile);
}

}  // namespace kgen
