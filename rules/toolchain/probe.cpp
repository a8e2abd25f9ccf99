#include "rules/toolchain/probe.h"

#include <fmt/format.h>

#include <iomanip>
#include <sstream>

#include "rules/amdgpu/target_id.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/base/scratch_folder.h"
#include "rules/toolchain/find.h"

namespace kgen {

Strings toolchain_environment() {
  return {"CPATH",         "C_INCLUDE_PATH",       "CPLUS_INCLUDE_PATH",      "LIBRARY_PATH",
          "COMPILER_PATH", "CCC_OVERRIDE_OPTIONS", "CLANG_NO_DEFAULT_CONFIG", "ROCM_PATH",
          "HIP_PATH",      "HIP_DEVICE_LIB_PATH"};
}

ProcessResult ask(const Strings& argv, const Strings& environment) {
  ProcessOptions options{.environment = toolchain_environment()};
  append(options.environment, environment);
  try {
    return run_process(argv, options);
  } catch (const Failure& failure) {
    return {.status = 127, .output = failure.what()};
  }
}

TrialCompile compile_to_ir(const std::string& clang, const Strings& flags,
                           std::string_view source) {
  const ScratchFolder folder;
  const std::string input = join_path(folder.path(), "probe");
  const std::string output = join_path(folder.path(), "probe.ll");
  write_file(input, source);
  Strings argv{clang};
  append(argv, flags);
  append(argv, {"-fno-color-diagnostics", "-fno-crash-diagnostics", "-S", "-emit-llvm", input, "-o",
                output});
  ProcessResult process = ask(argv, {"TMPDIR=" + folder.path()});
  process.output = replace_all(process.output, folder.path() + "/", "");
  return {std::move(process), try_read_file(output).value_or("")};
}

Strings device_flags(const std::string& language) {
  return {fmt::format("--target={}", device_triple), "-nogpulib", "-x", language};
}

std::string first_error(const ProcessResult& result) {
  const Strings lines = split(result.output, "\n");
  for (const std::string& line : lines) {
    if (contains(line, "error:")) return line;
  }
  return lines.empty() ? fmt::format("no message, exit status {}", result.status) : lines.back();
}

std::string_view text_after(std::string_view text, std::string_view label) {
  const size_t start = text.find(label);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + label.size());
  return trim(text.substr(0, text.find('\n')));
}

Version version_in(std::string_view text) {
  for (const std::string_view label : {"clang version ", "LLVM version ", "LLD ", "version "}) {
    const Strings parts = split(text_after(text, label), ".-+ git");
    Version version{};
    for (size_t index = 0; index < std::min(parts.size(), version.size()); ++index) {
      version.at(index) = static_cast<int>(parse_integer(parts[index]).value_or(0));
    }
    if (version[0] != 0) return version;
  }
  return {};
}

std::string version_text(const Version& version) {
  return fmt::format("{}.{}.{}", version[0], version[1], version[2]);
}

Strings undefined_symbols_in(const std::string& module) {
  Strings names;
  for (const std::string& line : split(module, "\n")) {
    if (!line.starts_with("declare ") && !matches_pattern("@* = external *", line)) continue;
    const std::string_view rest = text_after(line, "@");
    if (!rest.starts_with("llvm.")) names.emplace_back(rest.substr(0, rest.find_first_of("( ")));
  }
  return names;
}

Strings include_dirs_in(std::string_view output) {
  Strings folders;
  bool in_list = false;
  for (const std::string& line : split(output, "\n")) {
    if (in_list && !line.starts_with(' ')) break;
    if (in_list) append_new(folders, real_path(line.substr(1)));
    in_list = in_list || line.starts_with("#include <...>");
  }
  return folders;
}

Strings absent_include_dirs_in(std::string_view output) {
  Strings folders;
  for (const std::string& line : split(output, "\n")) {
    const std::string_view rest = text_after(line, "ignoring nonexistent directory \"");
    if (!rest.empty()) append_new(folders, std::string(rest.substr(0, rest.size() - 1)));
  }
  return folders;
}

std::string gcc_installation_in(std::string_view output) {
  return std::string(text_after(output, "\nSelected GCC installation: "));
}

std::vector<Strings> front_end_commands(std::string_view output) {
  std::vector<Strings> commands;
  for (const std::string& line : split(output, "\n")) {
    if (!line.starts_with(" \"")) continue;
    std::istringstream stream(line);
    Strings command;
    for (std::string word; stream >> std::quoted(word);) command.push_back(word);
    if (has(command, "-cc1")) commands.push_back(std::move(command));
  }
  return commands;
}

Strings configuration_files_in(std::string_view output) {
  constexpr std::string_view label = "Configuration file: ";
  Strings files;
  for (const std::string& line : split(output, "\n")) {
    if (line.starts_with(label)) files.push_back(line.substr(label.size()));
  }
  return files;
}

}  // namespace kgen
