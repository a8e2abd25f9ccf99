// A HIP compile of another generator's build, and what kgen learns of it on the way to adopting it.
#pragma once

#include <deque>
#include <set>
#include <string>

#include "generator/ninja/reader.h"
#include "rules/base/paths.h"
#include "rules/tools/driver.h"

namespace kgen {

// In a command's arguments, the source is this with the source's extension.
inline constexpr std::string_view source_gap = "{source}";

// A command's arguments as the keys of a project file. Paths are as the command spells them.
struct CompileSettings {
  // Sorted.
  Strings archs;
  bool rdc = false;
  bool compress = false;
  std::string standard;
  std::string optimize;
  bool debug = false;
  bool device_libs = true;
  std::string code_object_version;
  Strings defines;
  Strings include_dirs;
  // Each flag with its separate value.
  std::vector<Strings> flags;
};

// What compiles share when they differ only in their source and their object.
struct ForeignCommand {
  // Absolute, or empty: ccache or sccache.
  std::string launcher;
  // The compiler's absolute path, then its arguments without those that name outputs.
  Strings words;
  std::string extension;

  // The rest is set by `ask_compilers`.
  // The hash of its CommandShape.
  Hash shape = 0;
  // What the compiler runs for this shape.
  const DriverAnswer* answer = nullptr;
  CompileSettings settings;
  bool is_hip = true;
  std::string obstacle;
};

struct ForeignCompile {
  const ninja::Edge* edge = nullptr;
  // Null when the command is no plain call of a compiler.
  const ForeignCommand* command = nullptr;
  // As Ninja spells them.
  std::string source;
  std::string object;
  Strings inputs;
  Strings after;
  std::string pool;
  // The other build's name for what the object is a part of.
  std::string target;
  // Why it keeps its own command, if it does.
  std::string obstacle;
};

struct ForeignBuild {
  // Absolute.
  std::string folder;
  const ninja::Manifest& manifest;
  std::deque<ForeignCommand> commands;
  std::vector<ForeignCompile> compiles;
  // Absolute: the manifests, response files and programs that all this was learnt from.
  std::set<std::string> files_read;
};

// The object's shortest path from the build's folder.
inline std::string object_in_folder(const ForeignCompile& compile, const ForeignBuild& build) {
  const std::string& object = compile.object;
  if (!object.starts_with('/') && !object.starts_with("../")) return object;
  const std::string folder = real_path(join_path(build.folder, parent_of(object)));
  return relative_path(join_path(folder, file_name_of(object)), build.folder);
}

}  // namespace kgen
