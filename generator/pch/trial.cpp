#include "generator/pch/trial.h"

#include "generator/pch/location.h"

namespace kgen {

ProcessResult run_trial(StepRun& step, Strings command, const std::string& precompiled) {
  const Strings environment = prepare_for_precompiled(command, precompiled);
  ProcessResult result = run_locally(step, command, environment);
  if (result.killed() || contains(result.output, "IO failure")) report_or_throw(step, result);
  return result;
}

Trial try_source(StepRun& step, Strings command, const std::string& text, const Strings& flags,
                 const std::string& precompiled) {
  const std::string source = step.scratch(".hip");
  const std::string output = step.scratch(".out");
  write_file(source, text);

  std::erase_if(command, [](const std::string& flag) { return flag == "-w" || flag == "-Werror"; });
  for (std::string& flag : command) {
    if (flag.starts_with("-Werror=")) flag.replace(0, flag.find('=') + 1, "-W");
    if (flag == "-pedantic-errors") flag = "-pedantic";
  }
  append(command, flags);
  append(command, {"-cuid=0", "-Xclang", "-cuid=0", "-Wno-fatal-errors", "-ferror-limit=0",
                   "-fno-color-diagnostics", "-fno-caret-diagnostics", "-fno-spell-checking",
                   "-fno-crash-diagnostics", source, "-o", output});
  const ProcessResult result = run_trial(step, command, precompiled);
  return {result.ok() ? try_read_file(output) : std::nullopt, result.output, source};
}

}  // namespace kgen
