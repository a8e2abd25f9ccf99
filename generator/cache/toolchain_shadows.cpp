#include "generator/cache/toolchain_shadows.h"

#include <map>
#include <set>

#include "generator/deps/probed_includes.h"
#include "rules/base/paths.h"
#include "rules/tools/header_folders.h"

namespace kgen {
namespace {

// The files that a step read, each as the real path of its folder and its own name.
std::set<std::string> files_in_real_folders(const StepRun& step) {
  std::map<std::string_view, std::string> real_folders;
  std::set<std::string> files;
  for (const Strings* paths : {&step.project_reads(), &step.system_reads()}) {
    for (const std::string& path : *paths) {
      const auto [folder, is_new] = real_folders.try_emplace(parent_of(path));
      if (is_new) folder->second = real_path(join_path("./", folder->first));
      files.insert(join_path(folder->second, file_name_of(path)));
    }
  }
  return files;
}

}  // namespace

ToolchainShadows::ToolchainShadows(const StepRun& step, const Strings& implied_folders) {
  Strings folders = header_folders_of(step.command);
  append(folders, implied_folders);
  for (std::string& folder : folders) folder = real_path(folder);
  append(folders, step.layout.system_dirs);
  sort_unique(folders);
  for (const std::string& folder : folders) {
    search_folders_.push_back({folder, step.layout.is_system(folder)});
  }
  find_contested(search_folders_, 0);
  std::ranges::sort(contested_);
}

// It enters only the subfolders that two of them share, so it lists few.
void ToolchainShadows::find_contested(const std::vector<Folder>& folders, int depth) {
  // Links may lead in a circle.
  constexpr int deepest = 12;
  std::map<std::string, std::vector<const Folder*>> holders;
  for (const Folder& folder : folders) {
    for (FolderEntry& entry : list_folder(folder.path))
      holders[std::move(entry.name)].push_back(&folder);
  }
  for (const auto& [name, places] : holders) {
    if (places.size() < 2 || std::ranges::none_of(places, &Folder::is_toolchain)) continue;
    std::vector<Folder> inner;
    for (const Folder* place : places) {
      std::string path = join_path(place->path, name);
      if (is_folder(path)) {
        inner.push_back({std::move(path), place->is_toolchain});
      } else if (place->is_toolchain) {
        contested_.push_back(std::move(path));
      }
    }
    if (inner.size() > 1 && depth < deepest) find_contested(inner, depth + 1);
  }
}

Strings ToolchainShadows::reachable_but_unread(const StepRun& step) const {
  const std::set<std::string> read = files_in_real_folders(step);
  std::set<std::string> sought;
  const auto seek_everywhere = [&](const std::string& name) {
    for (const Folder& folder : search_folders_) sought.insert(join_path(folder.path, name));
  };
  const auto is_read_by_search = [&](const std::string& name) {
    return std::ranges::any_of(search_folders_, [&](const Folder& folder) {
      return read.contains(normal_path(join_path(folder.path, name)));
    });
  };

  ProbedIncludes all;
  all.scan_defines_of(step.command);
  for (const std::string& file : read) {
    ProbedIncludes includes;
    includes.scan(try_read_file(file).value_or(""));
    append(all.conditions_and_defines, includes.conditions_and_defines);
    for (const std::string& name : includes.names({})) {
      if (contains(name, "../") && is_read_by_search(name)) seek_everywhere(name);
    }
    if (!step.layout.is_system(file)) continue;
    // A quoted name is first sought beside its includer, and a macro may give any name.
    if (includes.includes_through_macro) {
      for (const std::string& other : read) {
        for (const std::string_view tail : tails_of(other)) includes.quoted.emplace(tail);
      }
    }
    for (const std::string& name : includes.quoted) {
      if (is_read_by_search(name)) sought.insert(join_path(parent_of(file), name));
    }
  }
  const IncludeTests tests = find_include_tests(all.conditions_and_defines);
  std::ranges::for_each(tests.angled, seek_everywhere);
  for (const std::string& name : tests.quoted) {
    seek_everywhere(name);
    for (const std::string& file : read) sought.insert(join_path(parent_of(file), name));
  }

  Strings unread;
  for (const std::string& path : sought) {
    if (read.contains(path) || std::ranges::binary_search(contested_, path) || !is_file(path))
      continue;
    const std::string real = join_path(real_path(std::string(parent_of(path))), file_name_of(path));
    if (step.layout.is_system(real) && !read.contains(real)) unread.push_back(real);
  }
  return unread;
}

}  // namespace kgen
