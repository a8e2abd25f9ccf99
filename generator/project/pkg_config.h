// Asks pkg-config for the flags of outside packages.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "generator/project/project.h"

namespace kgen {

// Generation writes it into `.kgen/files`.
inline constexpr std::string_view pkg_config_environment_file = "pkg-config-environment";

// The `name` of an item of `libs` that is a flag, or the separate value of the one before.
inline constexpr std::string_view link_flag_mark = "flag";
inline constexpr std::string_view link_flag_value_mark = "value";

struct Package {
  std::optional<Problem> problem;
  // As `include_dirs`, `defines`, `flags`, `lib_dirs` and `libs`, without a place. A link flag is
  // one of the `libs`, which keeps it in order with them.
  std::vector<Value> settings;
};

class PkgConfig {
 public:
  PkgConfig(Project& project, bool keeps_environment)
      : project_(project), keeps_environment_(keeps_environment) {}

  // `request` is a name, perhaps with a version test, as in `zlib >= 1.2`.
  const Package& find(const std::string& request);

 private:
  void start();
  // Throws a Failure with what the program said.
  std::string ask(const Strings& arguments) const;
  void watch(const std::string& name);

  Project& project_;
  bool keeps_environment_;
  Strings environment_;
  std::string program_;
  Strings folders_;
  Strings watched_;
  std::map<std::string, Package> packages_;
};

}  // namespace kgen
