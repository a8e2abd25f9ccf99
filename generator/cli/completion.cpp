// kgen completion: the command line's definition as a script for bash, zsh or fish.
#include <fmt/format.h>

#include "generator/cli/commands.h"
#include "generator/cli/shell_text.h"
#include "generator/cli/usage.h"

namespace kgen {
namespace {

using Usage = std::vector<CommandUsage>;

Strings command_names(const Usage& usage) {
  Strings names;
  for (size_t index = 1; index < usage.size(); ++index) names.push_back(usage[index].name);
  return names;
}

bool takes_path(const OptionUsage& option) {
  return option.value == "DIR" || contains(option.value, "FILE");
}

// With no reply, bash falls back to file names.
std::string bash_script(const Usage& usage) {
  std::string values;
  std::string words;
  for (const CommandUsage& command : usage) {
    Strings names = command.name.empty() ? command_names(usage) : Strings();
    for (const OptionUsage& option : command.options) {
      append(names, option.names.empty() ? option.choices : option.names);
      if (option.value.empty()) continue;
      for (const std::string& name : option.names) {
        values += fmt::format("    {}:{}) words='{}' ;;\n", command.name, name,
                              join(option.choices, " "));
      }
    }
    words += fmt::format("    {}:*) words='{}' ;;\n", command.name, join(names, " "));
  }
  return fmt::format(R"sh(_kgen() {{
  local word command= words=
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $word in {}) command=$word; break ;; esac
  done
  case $command:${{COMP_WORDS[COMP_CWORD-1]}} in
{}{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "${{COMP_WORDS[COMP_CWORD]}}")
}}
complete -o default -F _kgen kgen
)sh",
                     join(command_names(usage), "|"), values, words);
}

std::string zsh_specs(const CommandUsage& command) {
  Strings specs{"_arguments"};
  for (const OptionUsage& option : command.options) {
    std::string action = option.value == "DIR" ? "_files -/" : " ";
    if (contains(option.value, "FILE") || option.names.empty()) action = "_files";
    if (!option.choices.empty()) action = "(" + join(option.choices, " ") + ")";
    const std::string value = option.value.empty() ? "" : ":" + option.value + ":" + action;
    if (option.names.empty()) specs.push_back(command.name.empty() ? ": :_kgen_first" : value);
    for (const std::string& name : option.names) {
      specs.push_back(fmt::format("*{}[{}]{}", name, option.help, value));
    }
  }
  return shell_text(specs);
}

std::string zsh_script(const Usage& usage) {
  Strings described;
  std::string cases;
  for (const CommandUsage& command : usage) {
    if (command.name.empty()) continue;
    described.push_back(command.name + ":" + command.help);
    cases += fmt::format("  {}) shift words; (( CURRENT-- )); {} ;;\n", command.name,
                         zsh_specs(command));
  }
  return fmt::format(R"sh(#compdef kgen
_kgen_first() {{
  local -a names=({})
  _describe command names
  _files
}}
(( CURRENT > 2 )) && local chosen=$words[2] || local chosen=
case $chosen in
{}  *) {} ;;
esac
)sh",
                     shell_text(described), cases, zsh_specs(usage[0]));
}

std::string fish_script(const Usage& usage) {
  const std::string no_command =
      "not __fish_seen_subcommand_from " + join(command_names(usage), " ");
  std::string script;
  const auto add = [&](const std::string& condition, const Strings& arguments) {
    script += shell_text({"complete", "-c", "kgen", "-n", condition}) + " " +
              shell_text(arguments) + "\n";
  };
  for (const CommandUsage& command : usage) {
    if (!command.name.empty()) add(no_command, {"-a", command.name, "-d", command.help});
    for (const OptionUsage& option : command.options) {
      if (option.names.empty() && option.choices.empty()) continue;
      Strings arguments{"-d", option.help};
      for (const std::string& name : option.names) {
        append(arguments, name.starts_with("--") ? Strings{"-l", name.substr(2)}
                                                 : Strings{"-s", name.substr(1)});
      }
      if (!option.value.empty()) arguments.emplace_back(takes_path(option) ? "-r" : "-x");
      if (!option.choices.empty()) append(arguments, {"-a", join(option.choices, " ")});
      add(command.name.empty() ? no_command : "__fish_seen_subcommand_from " + command.name,
          arguments);
    }
  }
  return script;
}

}  // namespace

void command_completion(const Options& options) {
  const auto write = options.shell == "bash"  ? bash_script
                     : options.shell == "zsh" ? zsh_script
                                              : fish_script;
  fmt::print("{}", write(command_line_usage()));
}

}  // namespace kgen
