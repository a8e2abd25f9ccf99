#include "generator/adopt/compile_settings.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "generator/ninja/syntax.h"
#include "rules/tools/flags.h"
#include "rules/tools/language.h"

namespace kgen {
namespace {

// kgen says these itself, from the toolchain and the kind, or a compile has no use for them.
constexpr std::string_view implied =
    "-c -x -xhip --driver-mode=* --rocm-path=* --hip-path=* --hip-device-lib-path=* "
    "--rocm-device-lib-path=* --hip-link -Qunused-arguments -Wl,* -Xlinker -L* -l* -shared";

std::vector<Strings> groups_of(const Strings& words) {
  std::vector<Strings> groups = group_flags({words.begin() + 1, words.end()});
  for (Strings& group : groups) {
    if (group[0] == "-U" && group.size() == 2) group = {"-U" + group[1]};
  }
  return groups;
}

bool sets_macro(std::string_view flag) { return flag.starts_with("-D") || flag.starts_with("-U"); }

// Those that are set in two ways, so that the order counts.
std::set<std::string_view> contested_macros(const std::vector<Strings>& groups) {
  std::map<std::string_view, std::string_view> first;
  std::set<std::string_view> contested;
  for (const Strings& group : groups) {
    const std::string_view flag = group[0];
    if (sets_macro(flag) && first.try_emplace(macro_of(flag), flag).first->second != flag) {
      contested.insert(macro_of(flag));
    }
  }
  return contested;
}

std::string value_of(const std::string& flag) { return flag.substr(flag.find('=') + 1); }

// A key comes before all `flags` in kgen's command, so it cannot override one of them.
bool take_as_key(const std::string& flag, CompileSettings& settings) {
  const auto follows = [&](std::string_view start) {
    return std::ranges::any_of(settings.flags,
                               [&](const Strings& raw) { return raw[0].starts_with(start); });
  };
  if (flag.starts_with("-I") && flag != "-I-" && !flag.starts_with("-I=") && !follows("-I")) {
    append_new(settings.include_dirs, flag.substr(2));
  } else if (is_listed(flag, "--offload-arch=* --cuda-gpu-arch=*")) {
    append(settings.archs, split(value_of(flag), ","));
  } else if (is_listed(flag, "-fgpu-rdc -fno-gpu-rdc")) {
    settings.rdc = flag == "-fgpu-rdc";
  } else if (is_listed(flag, "--offload-compress --no-offload-compress")) {
    settings.compress = flag == "--offload-compress";
  } else if (flag == "-nogpulib") {
    settings.device_libs = false;
  } else if (flag.starts_with("-mcode-object-version=")) {
    settings.code_object_version = value_of(flag);
  } else if (is_listed(flag, "-O0 -O1 -O2 -O3 -Os -Oz") && !follows("-O")) {
    settings.optimize = flag.substr(2);
  } else if (flag == "-g" && !follows("-g")) {
    settings.debug = true;
  } else if (flag.starts_with("-std=") && !follows("-std=") && is_standard(value_of(flag)) &&
             standard_fits(value_of(flag), Language::hip)) {
    settings.standard = value_of(flag);
  } else {
    return false;
  }
  return true;
}

}  // namespace

std::string_view macro_of(std::string_view flag) {
  return flag.substr(2, flag.find_first_of("=(") - 2);
}

CompileSettings compile_settings(const Strings& words, std::string& obstacle) {
  CompileSettings settings;
  const std::vector<Strings> groups = groups_of(words);
  const std::set<std::string_view> contested = contested_macros(groups);
  std::set<std::string_view> defined;
  for (const Strings& group : groups) {
    const std::string& flag = group[0];
    if (group.back().empty() || !ninja::argument_problem(group.back()).empty()) {
      obstacle = fmt::format("a project cannot hold the argument {:?}", group.back());
    } else if (flag.starts_with("-D") && is_identifier(macro_of(flag)) &&
               !contested.contains(macro_of(flag))) {
      if (defined.insert(flag).second) settings.defines.push_back(flag.substr(2));
    } else if (!flag.starts_with(source_gap) && !is_listed(flag, implied) &&
               !take_as_key(flag, settings)) {
      if (!replacement_for_flag(flag, false).empty()) {
        obstacle = fmt::format("no key of a project says '{}'", flag);
      }
      settings.flags.push_back(group);
    }
  }
  sort_unique(settings.archs);
  return settings;
}

}  // namespace kgen
