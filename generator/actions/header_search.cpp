#include "generator/actions/header_search.h"

#include "rules/includes/sought_headers.h"
#include "rules/system/files.h"
#include "rules/system/paths.h"

namespace kgen {
namespace {

SoughtHeaders add_sought(HeaderSearch& search, std::string_view text) {
  SoughtHeaders sought = SoughtHeaders::in(text);
  search.names.insert(sought.tested.begin(), sought.tested.end());
  search.names.insert(sought.climbing.begin(), sought.climbing.end());
  return sought;
}

void add_files_under(const std::string& folder, std::set<std::string>& visited, Strings& files) {
  if (!visited.insert(real_path(folder)).second) return;
  for (const FolderEntry& entry : list_folder(folder)) {
    if (entry.name.starts_with('.') || entry.name.ends_with('~')) continue;
    const std::string path = join_path(folder, entry.name);
    if (!entry.is_folder) {
      files.push_back(path);
    } else if (!is_build_folder(path)) {
      add_files_under(path, visited, files);
    }
  }
}

}  // namespace

HeaderSearch HeaderSearch::of(const StepRun& step) {
  HeaderSearch search;
  search.add_folders(step.layout, step.record.include_dirs);
  for (const std::string& path : step.project_reads()) {
    search.add_project_file(step.layout, path, try_read_file(path).value_or(""));
  }
  for (const std::string& path : step.system_reads()) {
    search.add_system_file(try_read_file(path).value_or(""));
  }
  return search;
}

void HeaderSearch::add_folders(const Layout& layout, const Strings& include_dirs) {
  for (const std::string& folder : include_dirs) {
    if (!layout.is_system(folder)) folders.insert(normal_path(folder));
  }
}

void HeaderSearch::add_project_file(const Layout& layout, const std::string& path,
                                    std::string_view text) {
  add_folders(layout, {std::string(parent_of(path.starts_with('/') ? path : "./" + path))});
  if (add_sought(*this, text).tests_through_macro) is_open_ended = true;
}

void HeaderSearch::add_system_file(std::string_view text) { add_sought(*this, text); }

void CandidateFinder::list(const std::string& folder) {
  const auto [entry, is_new] = entries_.try_emplace(folder);
  if (!is_new) return;
  // These start the names that leave the folder, or name it again.
  entry->second = {"", ".", ".."};
  for (FolderEntry& found : list_folder(folder)) entry->second.push_back(std::move(found.name));
  for (const std::string& name : entry->second) holders_.emplace(name, &entry->first);
}

const Strings& CandidateFinder::files_under(const std::string& folder) {
  const auto [entry, is_new] = trees_.try_emplace(folder);
  std::set<std::string> visited;
  if (is_new) add_files_under(folder, visited, entry->second);
  return entry->second;
}

Strings CandidateFinder::find(const HeaderSearch& search,
                              const std::vector<std::string_view>& read) {
  std::set<std::string> candidates;
  for (const std::string& folder : search.folders) {
    list(folder);
    if (search.is_open_ended) {
      candidates.insert(files_under(folder).begin(), files_under(folder).end());
    }
  }
  const auto look_for = [&](std::string_view name) {
    const auto [first, last] = holders_.equal_range(name.substr(0, name.find('/')));
    for (auto holder = first; holder != last; ++holder) {
      if (!search.folders.contains(*holder->second)) continue;
      const auto [entry, is_new] = is_file_.try_emplace(join_path(*holder->second, name));
      if (is_new) entry->second = is_file(entry->first);
      if (entry->second) candidates.insert(normal_path(entry->first));
    }
  };
  for (const std::string& name : search.names) look_for(name);
  // Any tail of a path may be what an #include wrote.
  for (const std::string_view path : read) {
    if (!path.starts_with('/')) look_for(path);
    for (size_t at = 0; (at = path.find('/', at)) != std::string_view::npos;) {
      look_for(path.substr(++at));
    }
  }
  return {candidates.begin(), candidates.end()};
}

Strings rival_headers(const StepRun& step, const HeaderSearch& search) {
  Strings read = step.project_reads();
  append(read, step.system_reads());
  Strings rivals = CandidateFinder().find(search, {read.begin(), read.end()});
  std::erase_if(rivals, [&](const std::string& path) { return has(read, path); });
  return rivals;
}

}  // namespace kgen
