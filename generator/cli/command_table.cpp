// Every command and its options. A new one is a row here, and a file of its name.
#include <functional>

#include "generator/cli/adopt.h"
#include "generator/cli/commands.h"
#include "generator/cli/usage.h"

namespace kgen {
namespace {

using OptionList = std::vector<OptionUsage>;

constexpr const char* examples = R"(Examples:
  kgen && ninja                          Build ./kgen.yaml into ./build
  kgen kernels -B out && ninja -C out    Choose the project and the build folder
  kgen --arch gfx90a:xnack-,gfx1100      Build for other architectures
  kgen -D fast_math=on --variant debug   Set an option, pick a variant
  kgen init demo                         Start a project in ./demo
  kgen adopt build                       Speed up the HIP compiles of a CMake build
  kgen doctor                            See what the toolchain can build
  kgen show asm k.hip --kernel scale     See a kernel's assembly
  kgen why                               See what the next ninja will run, and why
  kgen describe NAME -B out              See a target's steps, and where each flag is from
  kgen report -B out                     See each kernel's registers and occupancy)";

constexpr const char* show_examples = R"(Examples:
  kgen show asm k.hip --arch gfx1100     The code that was built for one architecture
  kgen show ir k.hip --kernel 'f<int>'   One kernel's optimised LLVM IR
  kgen show preprocessed k.hip           The text that the compiler parses)";

constexpr const char* report_examples = R"(Examples:
  kgen report --kernel gemm              Only the kernels with this in their names
  kgen report --json > before.json       Save the figures
  kgen report --compare before.json      Show what has changed since
  kgen report --slowest                  Rank the sources by their build time
  kgen report --trace                    Write build/trace.json, for Perfetto)";

OptionList operator+(OptionList first, const OptionList& second) {
  append(first, second);
  return first;
}

OptionList marked(bool OptionUsage::* mark, OptionList options) {
  for (OptionUsage& option : options) option.*mark = true;
  return options;
}

OptionUsage choice(Strings names, std::string Options::* field, std::string help, Strings choices) {
  std::string value = join(choices, "|");
  return {std::move(names), std::move(value), field, std::move(help), std::move(choices)};
}

OptionList build_dir() {
  return {
      {{"-B", "--build-dir"}, "DIR", &Options::build_dir, "The build folder; by default ./build"}};
}

OptionList json() { return {{{"--json"}, "", &Options::json, "Print JSON"}}; }

OptionList toolchain_options() {
  return marked(
      &OptionUsage::configures,
      {{{"--rocm-path"}, "DIR", &Options::rocm_path, "The ROCm SDK"},
       {{"--llvm-path"}, "DIR", &Options::llvm_path, "The folder that holds bin/clang"},
       {{"--device-lib-path"}, "DIR", &Options::device_lib_path, "The folder that holds ocml.bc"},
       {{"--tool"}, "NAME=PATH", &Options::tools, "Use this program for one tool"}});
}

OptionList project_argument() {
  return {{.value = "[project]",
           .field = &Options::project,
           .help = "A kgen.yaml or its folder; by default .",
           .configures = true}};
}

OptionList arch_selection() {
  return {{.names = {"--arch"},
           .value = "LIST",
           .field = &Options::archs,
           .help = "Target IDs, families or 'native', in place of the project's",
           .configures = true}};
}

OptionList build_settings() {
  // clang-format off
  return toolchain_options() + marked(&OptionUsage::configures, {
      {{"-D"}, "NAME=VALUE", &Options::defines, "Set an option that the project declares"},
      {{"--variant"}, "NAME", &Options::variant, "Apply one of the project's variants"},
      {{"--defaults"}, "FILE", &Options::defaults,
       "Apply this file's 'defaults' before the project's own"},
      {{"--subninja"}, "PREFIX", &Options::subninja,
       "Write DIR/PREFIX/build.ninja for a parent Ninja that runs in DIR"},
      {{"--install-prefix"}, "DIR", &Options::install_prefix,
       "Where 'ninja install' copies to; by default /usr/local"},
      {{"--editor-arch"}, "ID", &Options::editor_arch,
       "The architecture of compile_commands.json; by default the first"},
      {{"--join"}, "DIR...", &Options::join,
       "Take the device code from these build folders of CI jobs"},
      {{"--launcher"}, "CMD", &Options::launcher,
       "ccache, sccache or the like, for the steps where it is safe"},
      {{"--remote"}, "", &Options::remote,
       "Run the heavy steps on a Remote Execution API service, through recc"},
      {{"--partitions"}, "N", &Options::partitions,
       "Generate the kernels of each heavy source in N steps"},
      {{"--plain"}, "", &Options::plain, "Take no shortcuts"}});
  // clang-format on
}

OptionList project_options() {
  return project_argument() + build_dir() + arch_selection() + build_settings();
}

// clang-format off
OptionList generate_options() {
  return project_options() + marked(&OptionUsage::is_hidden, {
      {{"--regenerate"}, "", &Options::regenerate},
      {{"--program-path"}, "PATH", &Options::program_path}});
}

OptionList init_options() {
  return OptionList{
      {{}, "[folder]", &Options::project, "Where to write it; by default ."},
      {{"--arch"}, "LIST", &Options::archs, "Target IDs or 'native'"}} + toolchain_options();
}

OptionList adopt_options() {
  return OptionList{
      {{}, "[folder]", &Options::project, "A configured Ninja build; by default ."},
      {{"-f", "--file"}, "FILE", &Options::manifest, "Its manifest; by default build.ninja"},
      {{"--only"}, "PATTERN", &Options::only_sources, "Only these sources, or this target's"},
      {{"--skip"}, "PATTERN", &Options::skipped_sources, "Not these sources, or this target's"},
      {{"--launcher"}, "CMD", &Options::launcher, "In place of the build's own ccache or sccache"},
      {{"--remote"}, "", &Options::remote, "Run the heavy steps on a Remote Execution API service"},
      {{"--plain"}, "", &Options::plain, "Take no shortcuts"},
      {{"--partitions"}, "N", &Options::partitions, "Cut each heavy source's kernels into N steps"},
      {{"--all"}, "", &Options::shows_all, "List every compile that keeps its own command"},
      {.names = {"--regenerate"}, .field = &Options::regenerate, .is_hidden = true}};
}

OptionList describe_options() {
  return OptionList{
      {{}, "name", &Options::target, "A target or a source"},
      {{"--source"}, "FILE", &Options::source, "Only the steps of this source of the target"},
      {{"--arch"}, "LIST", &Options::archs, "Only the steps of these architectures, or 'host'"},
      {{"--all"}, "", &Options::shows_all, "Show every step, however many there are"}} +
      json() + project_argument() + build_dir() + build_settings();
}

OptionList show_options() {
  return build_dir() + OptionList{
      choice({}, &Options::form, "Assembly, optimised LLVM IR or preprocessed text",
             {"asm", "ir", "preprocessed"}),
      {{}, "source", &Options::source, "Its path, or the end of its path"},
      {{"--arch"}, "ID", &Options::archs, "An architecture, or 'host'; by default the first"},
      {{"--kernel"}, "NAME", &Options::kernel, "Only the kernel with this in its demangled name"},
      {{"--target"}, "NAME", &Options::target, "The target, if several compile the source"}};
}

OptionList why_options() {
  return build_dir() + json() + OptionList{
      {{}, "[goal]", &Options::goal, "A target, architecture, source or output; by default all"},
      {{"--all"}, "", &Options::shows_all, "List every cause and step, however many there are"}};
}

OptionList report_options() {
  return build_dir() + OptionList{
      {{"--target"}, "NAME", &Options::targets, "Only this target"},
      {{"--arch"}, "LIST", &Options::archs, "Only these architectures"},
      {{"--kernel"}, "NAME", &Options::kernel, "Only the kernels with this in their names"},
      choice({"--format"}, &Options::report_format, "By default table",
             {"table", "json", "markdown"}),
      {{"--json"}, "", &Options::json, "The same as --format json", {}, {"--format"}},
      {{"--markdown"}, "", &Options::markdown, "The same as --format markdown", {},
       {"--format", "--json"}},
      {{"--compare", "--baseline"}, "FILE", &Options::compare,
       "Show the changes since this JSON report"},
      {{"--slowest"}, "", &Options::slowest, "Rank the sources by their build time", {},
       {"--compare", "--kernel"}},
      {{"--all"}, "", &Options::shows_all, "Shorten no name and no list"},
      {{"--trace"}, "[FILE]", &Options::trace,
       "Write the last build's timeline; by default to trace.json in the build folder", {},
       {"--compare", "--slowest", "--target", "--arch", "--kernel"}}};
}

OptionList verify_options() {
  return build_dir() + OptionList{
      {{}, "[targets...]", &Options::targets, "By default all"},
      {{"-j", "--jobs"}, "N", &Options::jobs, "How many steps Ninja runs at once"},
      {{"--no-build"}, "", &Options::no_build, "Compare the outputs as they are"}};
}

OptionList install_options() {
  return build_dir() + OptionList{
      {{"--install-prefix", "--prefix"}, "DIR", &Options::install_prefix,
       "In place of the one chosen when generating"},
      {{"--component"}, "NAME", &Options::components, "Only this component"},
      {{"--no-build"}, "", &Options::no_build, "Do not run Ninja first"}};
}

OptionList matrix_options() {
  OptionList options = project_options();
  *std::ranges::find(options, Strings{"--variant"}, &OptionUsage::names) =
      {{"--variant"}, "NAME", &Options::matrix_variant,
       "Only this variant's jobs, or with '' those of the ordinary build"};
  return options + OptionList{
      choice({"--format"}, &Options::matrix_format, "The CI system; by default json",
             {"github", "gitlab", "json"}),
      {{"--json"}, "", &Options::json, "The same as --format json"},
      choice({"--by"}, &Options::matrix_by, "One job for each of these; by default arch",
             {"arch", "family"}),
      {{"--shards"}, "N", &Options::shards, "This many jobs of like cost for each variant"}};
}

}  // namespace

std::vector<CommandUsage> command_table() {
  constexpr SavedOptions reads_build = SavedOptions::by_default;
  return {
      {"", command_generate, "Writes build.ninja for a project of AMDGPU kernels.",
       generate_options(), examples},
      {"init", command_init, "Write a starter project", init_options()},
      {"adopt", command_adopt, "Take over the HIP compiles of a CMake, Meson or other Ninja build",
       adopt_options()},
      {"check", command_check, "Report the project's mistakes, and write nothing",
       project_options()},
      {"list", command_list, "List the targets and their outputs", project_options() + json(), "",
       reads_build},
      {"describe", command_describe, "Show a target's or a source's flags, and where each is from",
       describe_options(), "", reads_build},
      {"show", command_show, "Print a source's assembly, IR or preprocessed text", show_options(),
       show_examples},
      {"why", command_why, "Say what the next ninja will run, and why", why_options()},
      {"report", command_report, "Show each kernel's resources, or where the build's time goes",
       report_options(), report_examples},
      {"doctor", command_doctor, "Show the toolchain, and try it",
       build_dir() + toolchain_options() + json(), "", reads_build},
      {"verify", command_verify, "Compare the build with one plain clang call for each source",
       verify_options()},
      {"install", command_install, "Build and copy the outputs that have an 'install' key",
       install_options()},
      {"matrix", command_matrix, "List the jobs of a CI matrix", matrix_options()},
      {"schema", command_schema, "Print the JSON Schema of kgen.yaml", json()},
      {"completion", command_completion, "Print a shell's completion script",
       {choice({}, &Options::shell, "The shell", {"bash", "zsh", "fish"})}},
      {.name = "man", .run = command_man, .is_hidden = true},
      {.name = "reference", .run = command_reference, .is_hidden = true}};
}
// clang-format on

std::vector<CommandUsage> command_line_usage() {
  std::vector<CommandUsage> usage = command_table();
  std::erase_if(usage, std::mem_fn(&CommandUsage::is_hidden));
  usage[0].options.push_back({.names = {"--version"}, .help = "Print the version"});
  for (CommandUsage& command : usage) {
    std::erase_if(command.options, std::mem_fn(&OptionUsage::is_hidden));
    command.options.push_back({.names = {"-h", "--help"}, .help = "Print the options"});
  }
  return usage;
}

}  // namespace kgen
