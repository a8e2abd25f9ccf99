// Running other programs, never through a shell.
#pragma once

#include <optional>
#include <string>

#include "rules/base/text.h"

namespace kgen {

struct ProcessOptions {
  std::string folder;
  // "NAME=VALUE" sets a variable and "NAME" removes it.
  Strings environment;
  // Collect stdout and stderr together, in place of passing them on.
  bool capture = true;
  // A descriptor that the program would otherwise inherit.
  std::optional<int> withheld;
  // Ends the program once it has printed this text, or anything for "".
  std::optional<std::string_view> stop_at;
};

struct ProcessResult {
  // 128 plus the signal for a program that was killed.
  int status = 0;
  std::string output;

  bool ok() const { return status == 0; }
  bool killed() const { return status > 128; }
};

// Throws a Failure when the program cannot be started. Its standard input is empty.
ProcessResult run_process(const Strings& argv, const ProcessOptions& options = {});
// Searches PATH for a bare name. The result is absolute and keeps the last symbolic link, since
// LLVM's programs act on the name that they are called by.
std::optional<std::string> find_program(const std::string& name);
// From now on, this process is killed when the one that started it and reads its output ends.
void end_with_parent();
// "" when unset.
std::string environment_variable(const char* name);
std::string own_program_path();

}  // namespace kgen
