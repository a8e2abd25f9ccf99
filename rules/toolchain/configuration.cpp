#include "rules/toolchain/configuration.h"

#include "rules/toolchain/device_libraries.h"
#include "rules/toolchain/probe.h"

namespace kgen {
namespace {

// Each option joined to its value, as in "-D NAME".
Strings options_of(const Strings& command) {
  static const Strings before_a_dash{"-mllvm", "-target-feature", "-aux-target-feature"};
  Strings options;
  for (size_t index = 1; index < command.size(); ++index) {
    const bool is_value =
        !command[index].starts_with('-') || has(before_a_dash, command[index - 1]);
    if (is_value && !options.empty()) {
      options.back() += " " + command[index];
    } else {
      options.push_back(command[index]);
    }
  }
  return options;
}

bool only_names_a_place(const std::string& option) {
  static const Strings prefixes{"-I", "-isystem ", "-iquote ", "-idirafter ", "-isysroot ",
                                "-cxx-isystem ", "-c-isystem ", "-internal-i",
                                "-internal-externc-isystem ", "-resource-dir ", "-o ",
                                // A hash of the driver's arguments.
                                "-cuid="};
  return std::ranges::any_of(prefixes,
                             [&](const std::string& prefix) { return option.starts_with(prefix); });
}

Strings front_end_options(const std::string& output) {
  Strings options;
  for (const Strings& command : front_end_commands(output)) append(options, options_of(command));
  std::erase_if(options, only_names_a_place);
  return options;
}

std::string first_difference(const Strings& configured, const Strings& bare) {
  for (const Strings* options : {&configured, &bare}) {
    for (const std::string& option : *options) {
      if (std::ranges::count(configured, option) != std::ranges::count(bare, option)) return option;
    }
  }
  const auto moved = std::ranges::mismatch(configured, bare).in1;
  return moved == configured.end() ? "" : *moved;
}

std::string dry_run(const std::string& clang, const Strings& flags) {
  Strings argv{clang, "-###", "-c"};
  append(argv, flags);
  argv.emplace_back("/dev/null");
  return ask(argv).output;
}

std::string configured_flag_of(const Compiler& compiler, Strings flags) {
  const std::string configured = dry_run(compiler.path, flags);
  flags.emplace_back("--no-default-config");
  std::string bare = dry_run(compiler.path, flags);
  // A wrapper script may name a file with --config, which --no-default-config leaves in force.
  if (!configuration_files_in(bare).empty()) bare = dry_run(compiler.real_program, flags);
  return first_difference(front_end_options(configured), front_end_options(bare));
}

}  // namespace

std::string probe_configured_flag(const Compiler& compiler, const HipSdk& hip,
                                  const DeviceLibraries& libraries) {
  if (compiler.configuration_files.empty()) return {};
  Strings flags = trial_flags(libraries, compiler);
  // It would hide a configured level.
  std::erase(flags, "-O1");
  append(flags, hip.problem ? Strings{"-nogpuinc"} : hip.flags);
  std::string flag = configured_flag_of(compiler, flags);
  if (!flag.empty()) return flag;
  std::ranges::replace(flags, std::string("--cuda-device-only"), std::string("--cuda-host-only"));
  return configured_flag_of(compiler, flags);
}

}  // namespace kgen
