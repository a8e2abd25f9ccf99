#include "generator/exec/tools.h"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "generator/build_dir/depfile.h"
#include "generator/exec/failure_text.h"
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

// Huge pages and a heap that grows in large steps save a compile about 8%, mostly in page faults.
// Later settings win, so the user's own come last.
std::string allocator_settings() {
  const std::string own = environment_variable("GLIBC_TUNABLES");
  return "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216:"
         "glibc.malloc.mmap_threshold=33554432:glibc.malloc.tcache_count=1000" +
         (own.empty() ? "" : ":" + own);
}

// "" for a step without side files.
std::string side_output(const StepRun& step) {
  const StepContext& context = step.context;
  const std::string& folder = context.side_folder;
  if (folder.empty()) return {};
  return fmt::format("{}/{}/{}{}", folder, pass_folder(context.arch, context.is_host_pass),
                     stem_of(folder), extension_for(context.makes));
}

}  // namespace

Strings tool_command(const StepRun& step, const Filling& filling) {
  Strings command;
  bool has_form = false;
  for (const Argument& argument : step.recipe) {
    if (argument.slot == Slot::inputs) {
      for (const std::string& input : filling.inputs ? *filling.inputs : step.tool_inputs)
        command.push_back(argument.text + as_file_argument(input));
    } else if (argument.slot == Slot::output) {
      command.push_back(argument.text +
                        as_file_argument(filling.output.value_or(step.temporary())));
    } else if (argument.slot != Slot::form || !filling.form) {
      command.push_back(argument.text);
    } else if (!std::exchange(has_form, true)) {
      append(command, *filling.form);
    }
  }
  return command;
}

Strings with_colour(Strings command) {
  if (environment_variable("NO_COLOR").empty()) command.emplace_back("-fcolor-diagnostics");
  return command;
}

Strings source_command(const StepRun& step) {
  const auto size = static_cast<std::ptrdiff_t>(step.context.described);
  if (size == 0) return {};
  Strings command(step.command.begin(), step.command.begin() + size);
  if (step.context.makes != FileType::precompiled_header) {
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
  options.environment.push_back(allocator_settings());
  append(options.environment, environment);
  ProcessResult result = run_process(command, options);
  if (writes_beside && result.ok()) move_file(beside, step.temporary());
  return result;
}

void report_or_throw(StepRun& step, const ProcessResult& result) {
  step.record.messages += result.output;
  fmt::print(stderr, "{}", result.ok() ? result.output : failure_text(step, result.output));
  if (result.killed()) {
    step.may_leave_tools = true;
    fmt::print(stderr, "kgen: the tool was killed: {}\n", strsignal(result.status - 128));
  }
  if (!result.ok()) throw ToolFailed(1);
}

Strings named_files(const StepRun& step) {
  const Strings& command = step.command;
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
  const std::string& side_files = step.context.side_folder;
  std::erase_if(files, [&](const std::string& path) {
    return path == step.output || (!side_files.empty() && is_inside(path, side_files));
  });
  return files;
}

void note_named_files(StepRun& step) {
  for (const std::string& path : named_files(step)) step.note_read(path);
}

Hash content_key(const StepRun& step, const Strings& files) {
  Hash key = hash_of(files, step.context.execution.release);
  for (const std::string& file : files) key = hash_of(try_read_file(file).value_or(""), key);
  return key;
}

}  // namespace kgen
