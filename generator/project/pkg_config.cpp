#include "generator/project/pkg_config.h"

#include <fmt/format.h>

#include "generator/build_dir/state_paths.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/process.h"
#include "rules/tools/flags.h"

namespace kgen {
namespace {

constexpr auto variables = std::to_array<const char*>(
    {"PKG_CONFIG", "PKG_CONFIG_PATH", "PKG_CONFIG_LIBDIR", "PKG_CONFIG_SYSROOT_DIR"});

// Each is NAME=VALUE, or NAME for one that is unset.
Strings present_environment() {
  Strings settings;
  for (const char* name : variables) {
    const std::string value = environment_variable(name);
    settings.push_back(value.empty() ? name : fmt::format("{}={}", name, value));
  }
  return settings;
}

std::string value_in(const Strings& environment, const std::string& name) {
  for (const std::string& setting : environment) {
    if (setting.starts_with(name + "=")) return setting.substr(name.size() + 1);
  }
  return {};
}

// pkg-config puts a backslash before whatever a shell would read.
Strings words_of(std::string_view text) {
  Strings words(1);
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == ' ' || text[at] == '\n') {
      words.emplace_back();
    } else {
      words.back() += text[text[at] == '\\' && at + 1 < text.size() ? ++at : at];
    }
  }
  std::erase(words, "");
  return words;
}

void add_folder(Key key, const std::string& folder, Package& package) {
  if (is_folder(folder)) package.settings.push_back({key, real_path(folder)});
}

void add_compile_flags(const Strings& flags, Package& package) {
  for (const Strings& group : group_flags(flags)) {
    const std::string& flag = group[0];
    if (flag.starts_with("-I") || flag == "-isystem") {
      add_folder("include_dirs", group.size() > 1 ? group[1] : flag.substr(2), package);
    } else if (flag.starts_with("-D")) {
      package.settings.push_back({"defines", flag.substr(2)});
    } else if (replacement_for_flag(flag, false).empty()) {
      // The others, such as -fgpu-rdc, are kgen's to choose.
      for (const std::string& word : group) package.settings.push_back({"flags", word});
    }
  }
}

void add_link_flags(const Strings& flags, Package& package) {
  for (const Strings& group : group_flags(flags)) {
    const std::string& flag = group[0];
    if (flag.size() > 2 && flag.starts_with("-L")) {
      add_folder("lib_dirs", flag.substr(2), package);
    } else if (flag.size() > 2 && flag.starts_with("-l")) {
      package.settings.push_back({"libs", flag.substr(2)});
    } else if (flag.starts_with('/')) {
      package.settings.push_back({"libs", absolute_path(flag)});
    } else if (!is_listed(flag, "-fgpu-rdc --hip-link --offload-arch=*")) {
      for (const std::string& word : group) {
        const std::string_view mark = &word == &flag ? link_flag_mark : link_flag_value_mark;
        package.settings.push_back({.key = "libs", .text = word, .name = std::string(mark)});
      }
    }
  }
}

}  // namespace

void PkgConfig::start() {
  const std::optional<std::string> saved =
      keeps_environment_
          ? try_read_file(state::files.in(project_.build_dir).append(pkg_config_environment_file))
          : std::nullopt;
  environment_ = saved ? split(*saved, "\n") : present_environment();
  project_.pkg_config_environment = join(environment_, "\n") + "\n";
  const std::string chosen = value_in(environment_, "PKG_CONFIG");
  program_ = find_program(chosen.empty() ? "pkg-config" : chosen).value_or("");
  if (program_.empty()) {
    throw Failure("cannot find the program pkg-config",
                  "install it (pkgconf on Debian), or name the library under 'libs'");
  }
  std::string usual = value_in(environment_, "PKG_CONFIG_LIBDIR");
  if (usual.empty()) usual = ask({"--variable=pc_path", "pkg-config"});
  folders_ = split(value_in(environment_, "PKG_CONFIG_PATH") + ":" + usual, ":\n");
}

std::string PkgConfig::ask(const Strings& arguments) const {
  Strings command{program_};
  append(command, arguments);
  const ProcessResult result = run_process(command, {.environment = environment_});
  if (result.ok()) return result.output;
  const Strings lines = split(result.output, "\n");
  throw Failure("pkg-config: " + (lines.empty() ? "it fails" : lines.back()),
                "install the package, or add the folder of its .pc file to PKG_CONFIG_PATH and run "
                "kgen again");
}

// Reading a file makes generation depend on it, and seeking one on its absence.
void PkgConfig::watch(const std::string& name) {
  if (has(watched_, name)) return;
  watched_.push_back(name);
  const auto has_file = [&](const std::string& folder) {
    return try_read_file(join_path(folder, name + ".pc")).has_value();
  };
  if (name.ends_with(".pc") ? !try_read_file(name) : std::ranges::none_of(folders_, has_file)) {
    return;
  }
  for (const std::string& line :
       split(ask({"--print-requires", "--print-requires-private", "--", name}), "\n")) {
    watch(line.substr(0, line.find(' ')));
  }
}

const Package& PkgConfig::find(const std::string& request) {
  const auto [entry, is_new] = packages_.try_emplace(request);
  Package& package = entry->second;
  if (!is_new) return package;
  try {
    if (program_.empty()) start();
    watch(request.substr(0, request.find(' ')));
    add_compile_flags(words_of(ask({"--cflags", "--", request})), package);
    add_link_flags(words_of(ask({"--libs", "--", request})), package);
  } catch (const Failure& failure) {
    package = {Problem{failure.what(), failure.hint}};
  }
  return package;
}

}  // namespace kgen
