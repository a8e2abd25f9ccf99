#include "generator/pch/location.h"

#include <fmt/format.h>

#include "generator/pch/leading_includes.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"

namespace kgen {

namespace {

// As clang finds it: by the shell's spelling, where that leads here.
std::string logical_folder() {
  const std::string spelled = environment_variable("PWD");
  return spelled.starts_with('/') && real_path(spelled) == real_path(".") ? spelled
                                                                          : real_path(".");
}

}  // namespace

std::string plain_spelling(std::string_view path) {
  if (path.starts_with(own_folder)) path.remove_prefix(own_folder.size());
  while (path.starts_with("./")) path.remove_prefix(2);
  return std::string(path);
}

std::string prefix_text(const Strings& headers) {
  std::string text = "\n";
  for (const std::string& header : headers) {
    if (is_define(header)) {
      text += header + "\n";
    } else if (is_system_header(header)) {
      text += fmt::format("#include {}\n", header);
    } else {
      text += fmt::format("#include \"{}{}\"\n", header.starts_with('/') ? "" : own_folder, header);
    }
  }
  return text;
}

Strings prepare_for_precompiled(Strings& command, const std::string& path) {
  constexpr std::string_view map_flag = "-ffile-prefix-map=";
  const std::string start = std::string(map_flag).append(own_folder);
  Strings more{start + "="};
  for (const std::string& argument : command) {
    if (argument.starts_with(map_flag) && argument[map_flag.size()] != '/') {
      more.push_back(start + argument.substr(map_flag.size()));
    }
  }
  // Debug information names the real folder, as the plain command's does.
  if (has(command, "-g") && !has(command, "-ffile-compilation-dir=.")) {
    more.push_back("-fdebug-compilation-dir=" + logical_folder());
  }
  append(command, more);
  if (!path.empty()) append(command, {"-Xclang", "-include-pch", "-Xclang", path});
  return {"PWD=" + std::string(own_folder.substr(0, own_folder.size() - 1))};
}

}  // namespace kgen
