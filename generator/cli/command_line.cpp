// The only user of CLI11.
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "generator/cli/commands.h"
#include "generator/cli/saved_options.h"
#include "generator/cli/terminal.h"
#include "generator/cli/usage.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"

namespace kgen {
namespace {

constexpr int wrong_command_line = 2;

constexpr const char* examples = R"(Examples:
  kgen && ninja                          Build ./kgen.yaml into ./build
  kgen kernels -B out && ninja -C out    Choose the project and the build folder
  kgen --arch gfx90a:xnack-,gfx1100      Build for other architectures
  kgen -D fast_math=on --variant debug   Set an option, pick a variant
  kgen init demo                         Start a project in ./demo
  kgen doctor                            See what the toolchain can build
  kgen describe NAME -B out              See a target's steps, and where each flag is from
  kgen report -B out                     See each kernel's registers and occupancy)";

constexpr const char* report_examples = R"(Examples:
  kgen report --json > before.json       Save the figures
  kgen report --compare before.json      Show what has changed since
  kgen report --trace                    Write build/trace.json, for Perfetto)";

std::string needs_equals(const std::string& text) {
  return contains(text, "=") ? "" : "'" + text + "' is not NAME=VALUE";
}

void add_repeatable(CLI::App& app, const std::string& names, Strings& values,
                    const std::string& type, const std::string& help) {
  CLI::Option* option =
      app.add_option(names, values, help)->type_name(type)->allow_extra_args(false);
  if (contains(type, "=")) option->check(needs_equals);
}

void add_text(CLI::App& app, const std::string& names, std::string& value, const std::string& type,
              const std::string& help) {
  app.add_option(names, value, help)
      ->type_name(type)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void add_build_dir(CLI::App& app, Options& options) {
  add_text(app, "-B,--build-dir", options.build_dir, "DIR", "The build folder; by default ./build");
}

void add_toolchain_options(CLI::App& app, Options& options) {
  add_text(app, "--rocm-path", options.rocm_path, "DIR", "The ROCm SDK");
  add_text(app, "--llvm-path", options.llvm_path, "DIR", "The folder that holds bin/clang");
  add_text(app, "--device-lib-path", options.device_lib_path, "DIR",
           "The folder that holds ocml.bc");
  add_repeatable(app, "--tool", options.tools, "NAME=PATH", "Use this program for one tool");
}

void add_json(CLI::App& app, Options& options) {
  app.add_flag("--json", options.json, "Print JSON");
}

void add_project_options(CLI::App& app, Options& options) {
  app.add_option("project", options.project, "A kgen.yaml or its folder; by default .")
      ->type_name("");
  add_build_dir(app, options);
  add_repeatable(app, "--arch", options.archs, "LIST",
                 "Target IDs, families or 'native', in place of the project's");
  add_repeatable(app, "-D", options.defines, "NAME=VALUE",
                 "Set an option that the project declares");
  add_text(app, "--variant", options.variant, "NAME", "Apply one of the project's variants");
  add_toolchain_options(app, options);
  add_text(app, "--subninja", options.subninja, "PREFIX",
           "Write DIR/PREFIX/build.ninja for a parent Ninja that runs in DIR");
  add_text(app, "--install-prefix", options.install_prefix, "DIR",
           "Where 'ninja install' copies to; by default /usr/local");
  add_text(app, "--editor-arch", options.editor_arch, "ID",
           "The architecture of compile_commands.json; by default the first");
  app.add_option("--join", options.join, "Take the device code from these build folders of CI jobs")
      ->type_name("DIR");
  add_text(app, "--launcher", options.launcher, "CMD",
           "ccache, sccache or the like, for the steps where it is safe");
  app.add_flag("--remote", options.remote,
               "Run the heavy steps on a Remote Execution API service, through recc");
  app.add_flag("--plain", options.plain, "Take no shortcuts");
}

void add_install_options(CLI::App& app, Options& options) {
  add_build_dir(app, options);
  add_text(app, "--install-prefix,--prefix", options.install_prefix, "DIR",
           "In place of the one chosen when generating");
  add_repeatable(app, "--component", options.components, "NAME", "Only this component");
  app.add_flag("--no-build", options.no_build, "Do not run Ninja first");
}

void add_verify_options(CLI::App& app, Options& options) {
  app.add_option("targets", options.targets, "By default all")->type_name("");
  add_build_dir(app, options);
  app.add_option("-j,--jobs", options.jobs, "How many steps Ninja runs at once")
      ->type_name("N")
      ->check(CLI::PositiveNumber.description(""));
  app.add_flag("--no-build", options.no_build, "Compare the outputs as they are");
}

void add_matrix_options(CLI::App& app, Options& options) {
  add_project_options(app, options);
  app.add_option("--format", options.matrix_format, "The CI system; by default json")
      ->check(CLI::IsMember({"github", "gitlab", "json"}));
  app.add_flag("--json", options.json, "The same as --format json");
  app.add_option("--by", options.matrix_by, "One job for each of these; by default arch")
      ->check(CLI::IsMember({"arch", "family"}));
  app.add_option("--shards", options.shards, "This many jobs of like cost for each variant")
      ->type_name("N")
      ->check(CLI::PositiveNumber.description(""));
}

void add_report_options(CLI::App& app, Options& options) {
  app.footer(report_examples);
  add_build_dir(app, options);
  CLI::Option* format = app.add_option("--format", options.report_format, "By default table")
                            ->check(CLI::IsMember({"table", "json", "markdown"}));
  CLI::Option* json =
      app.add_flag("--json", options.json, "The same as --format json")->excludes(format);
  app.add_flag("--markdown", options.markdown, "The same as --format markdown")
      ->excludes(format, json);
  CLI::Option* compare = app.add_option("--compare,--baseline", options.compare,
                                        "Show the changes since this JSON report")
                             ->type_name("FILE");
  app.add_option_function<std::string>(
         "--trace", [&options](const std::string& file) { options.trace = file; },
         "Write the last build's timeline; by default to trace.json in the build folder")
      ->type_name("[FILE]")
      ->expected(0, 1)
      ->excludes(compare);
}

void add_init_options(CLI::App& app, Options& options) {
  app.add_option("folder", options.project, "Where to write it; by default .")->type_name("");
  add_repeatable(app, "--arch", options.archs, "LIST", "Target IDs or 'native'");
  add_toolchain_options(app, options);
}

class CommandLine {
 public:
  CommandLine() {
    app.set_version_flag("--version", "kgen " KGEN_VERSION, "Print the version");
    app.require_subcommand(0, 1);
    add_commands();
    app.footer(examples);
    add_project_options(app, options);
    app.add_flag("--regenerate", options.regenerate)->group("");
    app.add_option("--program-path", options.program_path)->group("");
  }

  Options options;
  void (*run)(const Options&) = command_generate;
  CLI::App app{"Writes build.ninja for a project of AMDGPU kernels.", "kgen"};

 private:
  CLI::App& add(const std::string& name, void (*command)(const Options&), const std::string& help) {
    return *app.add_subcommand(name, help)->group("Commands")->callback([this, command] {
      run = command;
    });
  }

  void add_commands() {
    add_init_options(add("init", command_init, "Write a starter project"), options);
    add_project_options(
        add("check", command_check, "Report the project's mistakes, and write nothing"), options);

    CLI::App& list = add("list", command_list, "List the targets and their outputs");
    add_project_options(list, options);
    add_json(list, options);

    CLI::App& describe =
        add("describe", command_describe, "Show a target's steps, and where each flag is from");
    describe.add_option("target", options.target, "A target's name")->type_name("")->required();
    add_project_options(describe, options);
    add_json(describe, options);

    CLI::App& doctor = add("doctor", command_doctor, "Show the toolchain, and try it");
    add_build_dir(doctor, options);
    add_toolchain_options(doctor, options);
    add_json(doctor, options);

    add_report_options(
        add("report", command_report, "Show each kernel's resources, or the last build's timeline"),
        options);
    add_verify_options(add("verify", command_verify,
                           "Compare the build with one plain clang call for each source"),
                       options);
    add_install_options(
        add("install", command_install, "Build and copy the outputs that have an 'install' key"),
        options);
    add_matrix_options(add("matrix", command_matrix, "List the jobs of a CI matrix"), options);
    add_json(add("schema", command_schema, "Print the JSON Schema of kgen.yaml"), options);
    add("completion", command_completion, "Print a shell's completion script")
        .add_option("shell", options.shell, "The shell")
        ->required()
        ->check(CLI::IsMember({"bash", "zsh", "fish"}));
    add("man", command_man, "Print the man page").group("");
    add("reference", command_reference, "Print docs/reference.md").group("");
  }
};

CommandUsage usage_of(const CLI::App& app) {
  CommandUsage usage{app.get_parent() != nullptr ? app.get_name() : "", app.get_description(),
                     app.get_footer()};
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;
    OptionUsage& entry = usage.options.emplace_back(OptionUsage{.help = option->get_description()});
    for (const std::string& name : option->get_snames()) entry.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) entry.names.push_back("--" + name);
    // CLI11 spells a choice as TEXT:{a,b}.
    const std::string type = option->get_expected_max() > 0 ? option->get_type_name() : "";
    if (contains(type, "{")) entry.choices = split(type.substr(type.find('{')), "{,}");
    entry.value = entry.choices.empty() ? type : join(entry.choices, "|");
    if (entry.value.empty() && option->get_positional()) {
      entry.value = option->get_required() ? option->get_name() : "[" + option->get_name() + "]";
    }
  }
  return usage;
}

std::string help_hint(const CLI::App& app) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  return fmt::format("see 'kgen {}--help'", chosen.empty() ? "" : chosen[0]->get_name() + " ");
}

// CLI11 takes a misspelt command for the project's folder.
std::optional<Failure> unknown_command(const CommandLine& line) {
  const std::string& word = line.options.project;
  const bool is_path = word.find_first_of("./") != std::string::npos || status_of(word);
  if (is_path || line.app.count("project") == 0) return std::nullopt;
  Strings names;
  for (const CommandUsage& command : command_line_usage()) {
    if (!command.name.empty()) names.push_back(command.name);
  }
  const std::string guess = did_you_mean(word, names);
  return Failure(
      fmt::format("there is no project file, folder or command '{}'", word),
      guess.empty() ? "the commands are " + join(names, ", ") + "; see 'kgen --help'" : guess);
}

std::optional<Failure> unknown_option(const CLI::App& app) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  Strings names;
  for (const OptionUsage& option : usage_of(chosen.empty() ? app : *chosen[0]).options) {
    append(names, option.names);
  }
  for (const std::string& extra : app.remaining(true)) {
    if (!extra.starts_with('-') || extra == "--") continue;
    const std::string name = extra.substr(0, extra.find('='));
    const std::string guess = name.starts_with("--") ? did_you_mean(name, names) : "";
    return Failure(fmt::format("unknown option '{}'", name),
                   guess.empty() ? help_hint(app) : guess);
  }
  return std::nullopt;
}

// Whether the project, or anything that configures it, is named.
bool chooses_project(const CLI::App& app) {
  const auto chooses = [](const CLI::Option* option) {
    return !has(Strings{"--build-dir", "--json", "target"}, option->get_name());
  };
  return std::ranges::any_of(app.parse_order(), chooses) ||
         std::ranges::any_of(app.get_subcommands(),
                             [](const CLI::App* command) { return chooses_project(*command); });
}

}  // namespace

std::vector<CommandUsage> command_line_usage() {
  const CommandLine line;
  std::vector<CommandUsage> usage{usage_of(line.app)};
  const auto is_shown = [](const CLI::App* command) { return !command->get_group().empty(); };
  for (const CLI::App* command : line.app.get_subcommands(is_shown)) {
    usage.push_back(usage_of(*command));
  }
  return usage;
}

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
    mistake = unknown_command(line);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return line.app.exit(error);
    mistake = unknown_option(line.app);
    if (!mistake) mistake = unknown_command(line);
    if (!mistake) mistake = Failure(error.what(), help_hint(line.app));
  }
  if (mistake) {
    Diagnostics diagnostics;
    diagnostics.error({}, mistake->what(), mistake->hint);
    print_diagnostics(diagnostics);
    return wrong_command_line;
  }
  const bool reads_build =
      line.run == command_list || line.run == command_describe || line.run == command_doctor;
  const bool uses_saved = reads_build && !chooses_project(line.app) && names_a_build(line.options);
  line.run(uses_saved ? saved_options(line.options) : line.options);
  return 0;
}

}  // namespace kgen
