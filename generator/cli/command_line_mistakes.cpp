#include "generator/cli/command_line_mistakes.h"

#include <fmt/format.h>

#include "rules/base/files.h"

namespace kgen {

std::string help_hint(const CommandUsage& command) {
  return fmt::format("see 'kgen {}--help'", command.name.empty() ? "" : command.name + " ");
}

std::optional<Failure> unknown_command(const std::string& word) {
  if (word.find_first_of("./") != std::string::npos || status_of(word)) return std::nullopt;
  Strings names;
  for (const CommandUsage& command : command_line_usage()) {
    if (!command.name.empty()) names.push_back(command.name);
  }
  std::string hint = did_you_mean(word, names);
  if (word == "build") hint = "kgen writes build.ninja and Ninja builds: run 'kgen && ninja'";
  if (word == "clean") hint = "run 'ninja -t clean', or delete the build folder";
  return Failure(
      fmt::format("there is no project file, folder or command '{}'", word),
      hint.empty() ? "the commands are " + join(names, ", ") + "; see 'kgen --help'" : hint);
}

std::optional<Failure> unknown_option(const CommandUsage& command, const Strings& leftovers) {
  Strings names{"--help"};
  for (const OptionUsage& option : command.options) {
    if (!option.is_hidden) append(names, option.names);
  }
  for (const std::string& extra : leftovers) {
    if (!extra.starts_with('-') || extra == "--") continue;
    const std::string name = extra.substr(0, extra.find('='));
    const std::string guess = name.starts_with("--") ? did_you_mean(name, names) : "";
    return Failure(fmt::format("unknown option '{}'", name),
                   guess.empty() ? help_hint(command) : guess);
  }
  return std::nullopt;
}

}  // namespace kgen
