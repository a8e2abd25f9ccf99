// Splits a command, or a response file, into the arguments that the program gets.
#pragma once

#include "rules/base/text.h"

namespace kgen {

struct ShellWords {
  Strings words;
  // Whether the shell would do more than remove quotes: expand, redirect, or run a second program.
  bool needs_shell = false;
};

ShellWords shell_words(std::string_view command);
// As clang reads one. A backslash escapes the next letter in single quotes too.
Strings response_file_words(std::string_view text);

}  // namespace kgen
