#include "rules/toolchain/configuration.h"

#include "rules/base/files.h"
#include "rules/base/paths.h"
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
  if (configuration_files_in(configured).empty()) return {};
  flags.emplace_back("--no-default-config");
  std::string bare = dry_run(compiler.path, flags);
  // A wrapper script may name a file with --config, which --no-default-config leaves in force.
  if (!configuration_files_in(bare).empty()) bare = dry_run(compiler.real_program, flags);
  return first_difference(front_end_options(configured), front_end_options(bare));
}

// Split at blanks outside quotes; a backslash escapes the next character.
Strings words_of(std::string_view line) {
  Strings words(1);
  char quote = 0;
  for (size_t index = 0; index < line.size(); ++index) {
    const char letter = line[index];
    if (letter == '\\' && index + 1 < line.size()) {
      words.back() += line[++index];
    } else if (letter == quote || (quote == 0 && (letter == '"' || letter == '\''))) {
      quote = quote == 0 ? letter : '\0';
    } else if (quote != 0 || (letter != ' ' && letter != '\t')) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

std::string configured_hip_flag(const Compiler& compiler, const HipSdk& hip,
                                const DeviceLibraries& libraries) {
  if (compiler.configuration_files.empty()) return {};
  Strings flags = trial_flags(libraries, compiler);
  // It would hide a configured level.
  std::erase(flags, "-O1");
  append(flags, hip.flags.empty() ? Strings{"-nogpuinc"} : hip.flags);
  std::string flag = configured_flag_of(compiler, flags);
  if (!flag.empty()) return flag;
  std::ranges::replace(flags, std::string("--cuda-device-only"), std::string("--cuda-host-only"));
  return configured_flag_of(compiler, flags);
}

}  // namespace

// The driver names only the files that it starts from, so these are read from the text.
Strings places_included_by(const std::string& file, const Strings& search_folders) {
  const std::string folder(parent_of(file));
  Strings places;
  for (const std::string& line : split(try_read_file(file).value_or(""), "\r\n")) {
    if (trim(line).starts_with('#')) continue;
    for (const std::string& word : words_of(line)) {
      if (!word.starts_with('@') && !word.starts_with("--config=")) continue;
      const std::string name =
          replace_all(word.substr(word[0] == '@' ? 1 : word.find('=') + 1), "<CFGDIR>", folder);
      const bool is_searched = word[0] != '@' && !contains(name, "/");
      for (const std::string& base : is_searched ? search_folders : Strings{folder}) {
        places.push_back(absolute_path(join_path(base, name)));
      }
    }
  }
  return places;
}

Strings survey_configuration_files(ProbeLog& log, const Compiler& compiler) {
  Strings places = compiler.configuration_files;
  for (const std::string& folder : compiler.configuration_folders) {
    for (const std::string& file : log.matches(folder, "*.cfg")) append_new(places, file);
  }
  Strings files;
  // Where a file lies decides what it includes, so only the spelling of its folder is folded.
  Strings seen;
  while (!places.empty()) {
    const std::string path = places.back();
    places.pop_back();
    const std::string place =
        join_path(real_path(std::string(parent_of(path))), file_name_of(path));
    if (!log.has_file(path) || has(seen, place)) continue;
    seen.push_back(place);
    files.push_back(path);
    append(places, places_included_by(path, compiler.configuration_folders));
  }
  return files;
}

std::string probe_configured_flag(const Compiler& compiler, const HipSdk& hip,
                                  const DeviceLibraries& libraries) {
  std::string flag = configured_hip_flag(compiler, hip, libraries);
  // A file named after the device's triple reaches a separate back end, and no HIP compile.
  return flag.empty() ? configured_flag_of(compiler, device_flags("ir")) : flag;
}

}  // namespace kgen
