#include "generator/exec/tools.h"

#include <fmt/format.h>

#include <cstring>

#include "generator/build_dir/depfile.h"
#include "generator/exec/remote_exec.h"
#include "rules/base/paths.h"
#include "rules/toolchain/find.h"
#include "rules/tools/clang.h"

namespace kgen {
namespace {

std::string as_file_argument(const std::string& path) {
  return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
}

std::string response_file_text(const Strings& command) {
  std::string text;
  for (size_t index = 1; index < command.size(); ++index) {
    text += "\"" + replace_all(replace_all(command[index], "\\", "\\\\"), "\"", "\\\"") + "\"\n";
  }
  return text;
}

// "" for a step without side files.
std::string side_output(const StepRun& step) {
  const std::string folder = step.option("side-files");
  if (folder.empty()) return {};
  const std::string pass = pass_folder(step.option("arch"), step.option("pass") == "host");
  return fmt::format("{}/{}/{}{}", folder, pass, stem_of(folder), extension_of(step.output));
}

}  // namespace

Strings tool_command(const StepRun& step) {
  const std::unordered_set<std::string_view> inputs(step.inputs.begin(), step.inputs.end());
  const std::string input_flag = step.option("input-flag");
  Strings command = step.command;
  // The last mention is the output: a flag's value may be the same word.
  bool found_output = false;
  for (size_t index = command.size(); index-- > 1;) {
    std::string& argument = command[index];
    const bool follows_flag = command[index - 1] == "-o" || !has(command, "-o");
    if (!found_output &&
        ((argument == step.output && follows_flag) || argument == "--output=" + step.output)) {
      argument.replace(argument.size() - step.output.size(), step.output.size(),
                       as_file_argument(step.temporary()));
      found_output = true;
    } else if (inputs.contains(argument)) {
      argument = std::string(input_flag).append(as_file_argument(argument));
    }
  }
  return command;
}

Strings source_command(const StepRun& step) {
  const std::optional<long long> size = parse_integer(step.option("describes"));
  if (!size) return {};
  Strings command(step.command.begin(), step.command.begin() + *size);
  if (!step.inputs.empty() && !step.output.ends_with(".pch")) {
    command.push_back(as_file_argument(step.inputs[0]));
  }
  return command;
}

ProcessResult run_locally(StepRun& step, Strings command, const Strings& environment,
                          std::optional<std::string_view> stop_at) {
  // A tool names its side files after its output, so that has to be where they belong.
  const std::string beside = side_output(step);
  const std::string temporary = as_file_argument(step.temporary());
  const bool writes_beside = !beside.empty() && has(command, temporary);
  if (writes_beside) {
    make_folders(std::string(parent_of(beside)));
    std::ranges::replace(command, temporary, as_file_argument(beside));
  }
  size_t size = 0;
  for (const std::string& argument : command) size += argument.size() + 1;
  if (size > longest_tool_command) {
    const std::string file = step.scratch(".rsp");
    write_file(file, response_file_text(command));
    command = {command[0], "@" + file};
  }
  ProcessOptions options{.environment = toolchain_environment(), .stop_at = stop_at};
  append(options.environment, environment);
  ProcessResult result = run_process(command, options);
  if (writes_beside && result.ok()) move_file(beside, step.temporary());
  return result;
}

ProcessResult run_llvm_tool(StepRun& step, const Strings& command, const Strings& environment) {
  // A scratch file is no declared input or output.
  const bool names_scratch = contains(join(command, " "), step.temporary() + ".");
  if (step.option("send").empty() || names_scratch) return run_locally(step, command, environment);
  return run_remotely(step, command);
}

void report_or_throw(StepRun& step, const ProcessResult& result) {
  step.record.messages += result.output;
  fmt::print(stderr, "{}", result.output);
  if (result.killed()) {
    step.may_leave_tools = true;
    fmt::print(stderr, "kgen: the tool was killed: {}\n", strsignal(result.status - 128));
  }
  if (!result.ok()) throw ToolFailed(1);
}

Strings dependency_flags(const StepRun& step, const std::string& depfile) {
  const Strings wrapper = step.options("dependency-flag");
  // A link is sent only when it reads nothing but its inputs.
  if (wrapper.empty() || !step.option("send").empty()) return {};
  const std::string flag = "--dependency-file=" + depfile;
  return wrapper[0].empty() ? Strings{flag} : Strings{wrapper[0], flag};
}

Strings named_files(const StepRun& step, const Strings& command) {
  Strings files;
  const std::unordered_set<std::string_view> inputs(step.inputs.begin(), step.inputs.end());
  for (size_t index = 1; index < command.size(); ++index) {
    const std::string& argument = command[index];
    if (argument.starts_with("-D") || inputs.contains(argument)) continue;
    Strings candidates = split(argument, "=,");
    candidates.push_back(argument.substr(argument.find('=') + 1));
    candidates.push_back(argument.substr(argument.starts_with('@') ? 1 : 0));
    for (const std::string& path : candidates) {
      if (path.find_first_of("./") != std::string::npos && !path.starts_with('-') &&
          is_file(path)) {
        append_new(files, path);
      }
    }
  }
  const std::string side_files = step.option("side-files");
  std::erase_if(files, [&](const std::string& path) {
    return path == step.output || (!side_files.empty() && is_inside(path, side_files));
  });
  return files;
}

void note_named_files(StepRun& step, const Strings& command) {
  for (const std::string& path : named_files(step, command)) step.note_read(path);
}

void run_recipe(StepRun& step) {
  const std::string depfile = step.scratch(".d");
  Strings command = tool_command(step);
  append(command, dependency_flags(step, depfile));
  report_or_throw(step, run_llvm_tool(step, command));
  note_named_files(step, step.command);
  for (const std::string& path : parse_depfile(try_read_file(depfile).value_or(""))) {
    if (is_file(path)) step.note_read(path);
  }
}

}  // namespace kgen
