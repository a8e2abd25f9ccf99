// Running a tool to ask it something, and reading its answer.
#pragma once

#include <future>
#include <string>
#include <string_view>
#include <utility>

#include "rules/base/process.h"
#include "rules/toolchain/toolchain.h"

namespace kgen {

// A program that cannot be started gives a failed result.
ProcessResult ask(const Strings& argv, const Strings& environment = {});

struct TrialCompile {
  ProcessResult process;
  // Textual IR.
  std::string module;
};

// Compiles `source`, in a temporary folder.
TrialCompile compile_to_ir(const std::string& clang, const Strings& flags, std::string_view source);

// What makes clang compile `language` for the device, with no library.
Strings device_flags(const std::string& language);

// The line of the output that best says why a program failed.
std::string first_error(const ProcessResult& result);
// From the end of the first `label` to the end of its line; "" when there is none.
std::string_view text_after(std::string_view text, std::string_view label);
// The version in what an LLVM tool prints for `--version`; zeros when there is none.
Version version_in(std::string_view text);
std::string version_text(const Version& version);
// The functions and variables that a textual module uses and does not define.
Strings undefined_symbols_in(const std::string& module);
// The real paths of the search list that `clang -v` prints.
Strings include_dirs_in(std::string_view output);
// The folders that it leaves out of that list because they do not exist.
Strings absent_include_dirs_in(std::string_view output);
// The GCC whose C++ library `clang -v` says that it takes; "" when there is none.
std::string gcc_installation_in(std::string_view output);
// The `-cc1` command lines that `clang -v` or `clang -###` prints.
std::vector<Strings> front_end_commands(std::string_view output);
// The configuration files that the same output names.
Strings configuration_files_in(std::string_view output);

template <typename Work>
auto in_background(Work work) {
  return std::async(std::launch::async, std::move(work));
}

}  // namespace kgen
