// Where a build's folders are, and how its commands spell paths.
#pragma once

#include <string>
#include <string_view>

#include "generator/build_dir/state_paths.h"
#include "rules/base/text.h"

namespace kgen {

struct Layout {
  // Absolute. Ninja and every command run in `ninja_dir`.
  std::string ninja_dir;
  std::string build_dir;
  std::string source_dir;
  // The toolchain's header folders.
  Strings system_dirs;

  // These give paths from `ninja_dir`, and take them from the build folder.
  std::string in_build(std::string_view path) const;
  std::string in_state(StatePath path, std::string_view name = {}) const;
  // The project's folder, through a link when clang could not strip its name from `__FILE__`.
  std::string source_root() const;

  // Between absolute paths and those of commands.
  std::string relative(const std::string& absolute_path) const;
  std::string absolute(std::string_view path) const;
  bool is_system(std::string_view absolute_path) const;
  // By where the file or its folder really is. Debian's kernel headers are links to other folders.
  bool is_system_header(const std::string& path) const;
  // Whether the build may have written it. `path` is from `ninja_dir`.
  bool is_in_build(std::string_view path) const;
  // Whether it lies in the build folder or in Ninja's, and that is not also the project's.
  bool holds_outputs(std::string_view absolute_path) const;

  void serialize(auto& members) { members(ninja_dir, build_dir, source_dir, system_dirs); }
  void save() const;
  // Of the build that was generated into `build_dir`, as it was then. Throws a Failure without one.
  static Layout load(const std::string& build_dir);
  // The same as it is now, should the folders have moved together.
  static Layout load_in_place(const std::string& build_dir);
  // That, for a command that runs in `ninja_dir`.
  static Layout load_for_step(const std::string& build_dir);
};

// Whether a search of the source tree should stay out of `folder`, since a build writes there.
bool is_build_folder(const std::string& folder);

}  // namespace kgen
