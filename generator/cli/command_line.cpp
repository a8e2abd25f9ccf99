// The only user of CLI11.
#include <CLI/CLI.hpp>

#include "generator/cli/commands.h"

namespace kgen {
namespace {

constexpr int wrong_command_line = 2;

constexpr const char* examples = R"(Examples:
  kgen && ninja                          Build ./kgen.yaml into ./build
  kgen kernels -B out && ninja -C out    Choose the project and the build folder
  kgen --arch gfx90a:xnack-,gfx1100      Build for other architectures
  kgen -D fast_math=on --variant debug   Set an option, pick a variant)";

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

}  // namespace

int run_command_line(int argc, const char* const* argv) {
  Options options;
  void (*command)(const Options&) = command_generate;
  CLI::App app("Writes build.ninja for a project of AMDGPU kernels.", "kgen");
  app.set_version_flag("--version", "kgen " KGEN_VERSION);
  app.footer(examples);
  app.require_subcommand(0, 1);
  add_project_options(app, options);
  app.add_flag("--regenerate", options.regenerate)->group("");
  app.add_option("--program-path", options.program_path)->group("");
  const auto add_command = [&](const std::string& name, void (*run)(const Options&),
                               const std::string& help) -> CLI::App& {
    return *app.add_subcommand(name, help)->footer("")->callback([&command, run] {
      command = run;
    });
  };

  add_project_options(
      add_command("check", command_check, "Report the project's mistakes, and write nothing"),
      options);

  CLI::App& install = add_command("install", command_install,
                                  "Build and copy the outputs that have an 'install' key");
  add_build_dir(install, options);
  add_text(install, "--install-prefix,--prefix", options.install_prefix, "DIR",
           "In place of the one chosen when generating");
  add_repeatable(install, "--component", options.components, "NAME", "Only this component");
  install.add_flag("--no-build", options.no_build, "Do not run Ninja first");

  CLI::App& matrix = add_command("matrix", command_matrix, "List the jobs of a CI matrix");
  add_project_options(matrix, options);
  matrix.add_option("--format", options.matrix_format, "The CI system; by default json")
      ->check(CLI::IsMember({"github", "gitlab", "json"}));
  matrix.add_flag("--json", options.json, "The same as --format json");
  matrix.add_option("--by", options.matrix_by, "One job for each of these; by default arch")
      ->check(CLI::IsMember({"arch", "family"}));
  matrix.add_option("--shards", options.shards, "This many jobs of like cost for each variant")
      ->check(CLI::PositiveNumber);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : wrong_command_line;
  }
  command(options);
  return 0;
}

}  // namespace kgen
