// What a build folder holds, for comparing it with another.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "generator/graph/outputs_json.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "tests/support/workspace.h"

namespace kgen::test {

using BuildContents = std::map<std::string, Hash>;

// Every file on disk but for the bookkeeping, so a leftover counts too; and the code objects
// that outputs.json lists.
inline BuildContents contents_of(const Folder& space, const std::string& folder = "out") {
  const Strings bookkeeping{".ninja_log",  ".ninja_deps",  ".ninja_lock",
                            "build.ninja", "outputs.json", "compile_commands.json"};
  BuildContents contents;
  const std::string root = space.path(folder);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    const std::string name = relative_path(entry.path().string(), root);
    if (entry.is_regular_file() && !contains(name, ".kgen") && !has(bookkeeping, name)) {
      contents[name] = hash_of(space.read(entry.path().string()));
    }
  }
  // An intermediate's name differs with the shortcuts, so its place in the list stands for it.
  const OutputList list = is_file(root + "/outputs.json") ? read_outputs_json(root) : OutputList();
  for (const ListedOutput& output : list.outputs) {
    size_t place = 0;
    for (const ListedCodeObject& file : output.code_objects) {
      if (!file.path.starts_with(".kgen/")) continue;
      const std::string name = output.path + " code object " + std::to_string(++place);
      contents[name] = hash_of(try_read_file(join_path(root, file.path)).value_or(name));
    }
  }
  REQUIRE(!contents.empty());
  return contents;
}

inline Strings differences(const BuildContents& actual, const BuildContents& expected) {
  Strings lines;
  for (const auto& [name, hash] : actual) {
    if (!expected.contains(name)) {
      lines.push_back(name + " is left over");
    } else if (expected.at(name) != hash) {
      lines.push_back(name + " differs");
    }
  }
  for (const auto& [name, hash] : expected) {
    if (!actual.contains(name)) lines.push_back(name + " is missing");
  }
  return lines;
}

// A project's settings for HIP without its headers, which compiles ten times as fast.
inline constexpr const char* bare_hip = "defaults: {flags: [-nogpuinc], device_libs: false}\n";
// What the host pass of such a source needs.
inline constexpr const char* launch_declarations =
    "struct dim3 { unsigned x, y, z; };\n"
    "extern \"C\" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);\n";

// For the length of a run that CI keeps short.
inline unsigned number_from_environment(const char* name, unsigned otherwise) {
  const std::string text = environment_variable(name);
  return text.empty() ? otherwise : static_cast<unsigned>(parse_integer(text).value());
}

// Puts a file of last year in the place of `name`, as `mv` and package managers do.
inline void replace_by_older(const Folder& space, const std::string& name, std::string_view text) {
  const std::string draft = space.path(name + ".new");
  space.write(draft, text);
  if (space.exists(name)) {
    std::filesystem::permissions(draft, std::filesystem::status(space.path(name)).permissions());
  }
  std::filesystem::last_write_time(
      draft, std::filesystem::last_write_time(draft) - std::chrono::hours(24 * 365));
  space.rename(draft, name);
}

}  // namespace kgen::test
