// The command line's definition as plain data, for the man page and the shells' completion.
#pragma once

#include <string>
#include <vector>

#include "rules/base/text.h"

namespace kgen {

struct OptionUsage {
  // With their dashes; none for a positional argument.
  Strings names;
  // As in DIR; empty for a switch.
  std::string value;
  Strings choices;
  std::string help;
};

struct CommandUsage {
  // Empty for kgen without a command.
  std::string name;
  std::string help;
  std::string examples;
  std::vector<OptionUsage> options;
};

// kgen without a command comes first. Hidden commands and options are left out.
std::vector<CommandUsage> command_line_usage();

}  // namespace kgen
