#include "generator/project/listed_paths.h"

#include <fmt/format.h>

#include "generator/build_dir/layout.h"
#include "generator/deps/globs.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

bool is_for_the_build_to_make(const std::string& path, const Project& project) {
  return is_inside(path, project.build_dir) && !is_inside(project.source_dir, project.build_dir);
}

void report_no_match(const Value& path, Resolution& resolution) {
  resolution.diagnostics.error(
      path.where,
      fmt::format("no file matches '{}'", relative_path(path.text, resolution.project.source_dir)),
      "a path is relative to the file that holds it");
}

void add_tree(const std::string& path, const Project& project, Strings& files) {
  if (is_for_the_build_to_make(path, project) || !is_folder(path) ||
      !own_status_of(path).value_or(FileStatus()).is_folder) {
    return files.push_back(path);
  }
  for (const FolderEntry& entry : list_folder(path)) {
    const std::string inner = join_path(path, entry.name);
    if (entry.is_folder && (inner == project.build_dir || is_build_folder(inner))) continue;
    add_tree(inner, project, files);
  }
}

}  // namespace

Strings files_at(const Value& path, Resolution& resolution) {
  if (!is_glob(path.text)) return {path.text};
  if (is_for_the_build_to_make(path.text, resolution.project)) {
    resolution.diagnostics.error(path.where,
                                 "a glob cannot see files that the build has yet to make",
                                 "name the target that makes them under 'deps'");
    return {};
  }
  Strings files = expand_glob(path.text, resolution.project.build_dir);
  if (files.empty()) report_no_match(path, resolution);
  return files;
}

Strings paths_to_skip(const Value& path, Resolution& resolution) {
  const bool is_there = is_glob(path.text) || is_inside(path.text, resolution.project.build_dir) ||
                        status_of(path.text) || own_status_of(path.text);
  if (!is_there) report_no_match(path, resolution);
  return files_at(path, resolution);
}

Strings with_folders_opened(const Strings& paths, const Project& project) {
  Strings files;
  for (const std::string& path : paths) add_tree(path, project, files);
  return files;
}

}  // namespace kgen
