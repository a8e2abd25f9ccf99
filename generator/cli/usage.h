// The command line's definition as plain data. The parser, the man page and the shells' completion
// all read it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "generator/cli/options.h"

namespace kgen {

// Where an option's value goes. A `bool` is a switch, and an `int` must be positive.
using OptionField =
    std::variant<std::monostate, bool Options::*, int Options::*, std::string Options::*,
                 Strings Options::*, std::optional<std::string> Options::*>;

struct OptionUsage {
  // With their dashes; none for a positional argument.
  Strings names;
  // As in DIR; empty for a switch. In brackets when it may be left out, and followed by `...` when
  // there may be several.
  std::string value;
  OptionField field;
  std::string help;
  Strings choices;
  // Earlier options of the command that cannot stand beside it.
  Strings excludes;
  // It names or configures a project, in place of the one that the build folder was made from.
  bool configures = false;
  bool is_hidden = false;
};

enum class SavedOptions : std::uint8_t {
  ignored,
  // Those of the build folder apply, unless the command line configures a project.
  by_default
};

struct CommandUsage {
  // Empty for kgen without a command.
  std::string name;
  void (*run)(const Options&) = nullptr;
  std::string help;
  std::vector<OptionUsage> options;
  std::string examples;
  SavedOptions saved_options = SavedOptions::ignored;
  bool is_hidden = false;
};

// kgen without a command comes first.
std::vector<CommandUsage> command_table();
// The same as users see it: without what is hidden, and with --help and --version.
std::vector<CommandUsage> command_line_usage();

}  // namespace kgen
