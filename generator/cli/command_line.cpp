// Parses the command line as the table of commands defines it. The only user of CLI11.
#include <CLI/CLI.hpp>

#include "generator/cli/command_line_mistakes.h"
#include "generator/cli/commands.h"
#include "generator/cli/saved_options.h"
#include "generator/cli/terminal.h"

namespace kgen {
namespace {

constexpr int wrong_command_line = 2;

std::string needs_equals(const std::string& text) {
  return contains(text, "=") ? "" : "'" + text + "' is not NAME=VALUE";
}

std::string needs_count(const std::string& text) {
  return parse_integer(text).value_or(0) > 0 ? "" : "'" + text + "' is not a whole number above 0";
}

// Adds an option in the way that the type of its field calls for.
struct OptionBinder {
  CLI::App& app;
  Options& options;
  const OptionUsage& usage;
  std::string name = !usage.names.empty()    ? join(usage.names, ",")
                     : usage.choices.empty() ? split(usage.value, "[.]").at(0)
                                             : "choice";

  CLI::Option* operator()(std::monostate /*none*/) const { return app.add_flag(name); }
  CLI::Option* operator()(bool Options::* field) const {
    return app.add_flag(name, options.*field);
  }
  CLI::Option* operator()(int Options::* field) const {
    return app.add_option(name, options.*field)->check(needs_count);
  }
  CLI::Option* operator()(std::string Options::* field) const {
    CLI::Option* option = app.add_option(name, options.*field);
    return usage.names.empty() ? option : option->take_last();
  }
  CLI::Option* operator()(Strings Options::* field) const {
    return app.add_option(name, options.*field)->allow_extra_args(contains(usage.value, "..."));
  }
  CLI::Option* operator()(std::optional<std::string> Options::* field) const {
    CLI::Option* option = app.add_option_function<std::string>(
        name, [&value = options.*field](const std::string& text) { value = text; });
    return usage.value.starts_with('[') ? option->expected(0, 1) : option->take_last();
  }
};

class CommandLine {
 public:
  CommandLine() {
    app.set_version_flag("--version", "kgen " KGEN_VERSION, "Print the version");
    app.require_subcommand(0, 1);
    // A command would inherit the footer of kgen itself, so that comes last.
    for (const CommandUsage& command : commands_) {
      if (command.name.empty()) continue;
      define(*app.add_subcommand(command.name)->group(command.is_hidden ? "" : "Commands"),
             command);
    }
    define(app, commands_[0]);
  }

  const CommandUsage& chosen() const {
    const std::vector<CLI::App*> parsed = app.get_subcommands();
    return parsed.empty()
               ? commands_[0]
               : *std::ranges::find(commands_, parsed[0]->get_name(), &CommandUsage::name);
  }

  bool configures_project() const {
    return std::ranges::any_of(configuring_,
                               [](const CLI::Option* option) { return option->count() > 0; });
  }

  // CLI11 takes a misspelt command for the project's folder.
  std::optional<Failure> misspelt_command() const {
    return app.count("project") > 0 ? unknown_command(options.project) : std::nullopt;
  }

  Options options;
  CLI::App app{"", "kgen"};

 private:
  void define(CLI::App& parser, const CommandUsage& command) {
    parser.description(command.help)->footer(command.examples);
    for (const OptionUsage& usage : command.options) {
      CLI::Option* option = std::visit(OptionBinder{parser, options, usage}, usage.field);
      const bool is_positional = usage.names.empty();
      option->description(usage.help)->required(is_positional && !usage.value.starts_with('['));
      option->type_name(
          is_positional && usage.choices.empty() ? "" : replace_all(usage.value, "...", ""));
      if (!usage.choices.empty()) {
        option->check([&choices = usage.choices](const std::string& text) {
          return has(choices, text) ? "" : "'" + text + "' is not one of " + join(choices, ", ");
        });
      }
      if (contains(usage.value, "=")) option->check(needs_equals);
      for (const std::string& other : usage.excludes) option->excludes(other);
      if (usage.is_hidden) option->group("");
      if (usage.configures) configuring_.push_back(option);
    }
  }

  std::vector<CommandUsage> commands_ = command_table();
  std::vector<const CLI::Option*> configuring_;
};

}  // namespace

Options parse_generation(const Strings& command) {
  CommandLine line;
  Strings reversed(command.rbegin(), command.rend() - 1);
  line.app.parse(reversed);
  return line.options;
}

int run_command_line(int argc, const char* const* argv) {
  CommandLine line;
  std::optional<Failure> mistake;
  try {
    line.app.parse(argc, argv);
    mistake = line.misspelt_command();
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return line.app.exit(error);
    mistake = line.misspelt_command();
    if (!mistake) mistake = unknown_option(line.chosen(), line.app.remaining(true));
    if (!mistake) mistake = Failure(error.what(), help_hint(line.chosen()));
  }
  if (mistake) {
    print_message(Severity::error, mistake->what(), mistake->hint);
    return wrong_command_line;
  }
  const CommandUsage& command = line.chosen();
  line.options.reads_build = command.saved_options == SavedOptions::by_default &&
                             !line.configures_project() && names_a_build(line.options);
  command.run(line.options);
  return 0;
}

}  // namespace kgen
