#include "generator/state/audit.h"

#include <set>
#include <unordered_map>

#include "generator/state/record.h"
#include "rules/includes/sought_headers.h"
#include "rules/system/files.h"
#include "rules/system/paths.h"

namespace kgen {
namespace {

// Whether a file at `added` could be found in place of `used` by a search of `folder`.
bool could_shadow(std::string_view added, std::string_view used, std::string_view folder) {
  return added != used && is_inside(added, folder) && used.ends_with(added.substr(folder.size()));
}

class Auditor {
 public:
  Auditor(const Layout& layout, const Strings& added_files) : layout_(layout) {
    for (const std::string& file : added_files) added_.emplace(file_name_of(file), file);
  }

  bool is_stale(const Record& record, FileTime written) {
    for (const FileUse& file : record.files) {
      if (was_replaced_by_older(file, written)) return true;
    }
    const SystemSet& system = system_set(record.system_set);
    if (system.has_changed) return true;
    if (added_.empty() || record.include_dirs.empty()) return false;

    std::set<std::string> searched;
    for (const std::string& folder : record.include_dirs) searched.insert(layout_.absolute(folder));
    std::vector<Rival> rivals = system.rivals;
    std::set<std::string> used;
    for (const std::vector<FileUse>* uses : {&record.files, &record.made}) {
      for (const FileUse& file : *uses) {
        const std::string path = layout_.absolute(file.path);
        searched.emplace(parent_of(path));
        used.insert(path);
        append(rivals, rivals_of(path));
      }
    }
    return std::ranges::any_of(rivals, [&](const Rival& rival) {
      if (used.contains(rival.added)) return false;
      return rival.counts_anywhere || std::ranges::any_of(searched, [&](const std::string& folder) {
               return rival.used.empty() ? is_inside(rival.added, folder)
                                         : could_shadow(rival.added, rival.used, folder);
             });
    });
  }

 private:
  // A new file with the name of one that was read, or of one that `__has_include` asked for.
  struct Rival {
    std::string added;
    std::string used;
    // A name with `..` reaches out of the folders that are searched.
    bool counts_anywhere = false;
  };

  struct SystemSet {
    bool has_changed = false;
    std::vector<Rival> rivals;
  };

  bool was_replaced_by_older(const FileUse& file, FileTime written) {
    const auto [entry, is_new] = statuses_.try_emplace(file.path);
    if (is_new) entry->second = status_of(layout_.absolute(file.path));
    const std::optional<FileStatus>& status = entry->second;
    if (!status || status->identity == file.identity || status->modified > written) return false;
    return hash_of(try_read_file(layout_.absolute(file.path)).value_or("")) != file.content;
  }

  const std::vector<Rival>& rivals_of(const std::string& path) {
    const auto [entry, is_new] = rivals_.try_emplace(path);
    if (!is_new || added_.empty()) return entry->second;
    const auto add = [&](std::string_view name, Rival rival) {
      const auto [first, last] = added_.equal_range(name);
      for (auto file = first; file != last; ++file) {
        rival.added = file->second;
        entry->second.push_back(rival);
      }
    };
    add(file_name_of(path), {.used = path});
    const SoughtHeaders sought = SoughtHeaders::in(try_read_file(path).value_or(""));
    for (const std::string& name : sought.climbing) {
      add(file_name_of(name), {.counts_anywhere = true});
    }
    for (const std::string& name : sought.tested) add(file_name_of(name), {});
    if (sought.tests_through_macro && !layout_.is_system(path)) {
      for (const auto& [name, file] : added_) {
        if (!name.starts_with('.') && !name.ends_with('~')) entry->second.push_back({file});
      }
    }
    return entry->second;
  }

  const SystemSet& system_set(const std::string& name) {
    const auto [entry, is_new] = system_sets_.try_emplace(name);
    SystemSet& set = entry->second;
    if (!is_new || name.empty()) return set;
    const std::optional<std::vector<FileUse>> headers = load_system_set(layout_, name);
    set.has_changed = !headers;
    for (const FileUse& header : headers.value_or(std::vector<FileUse>())) {
      const std::string path = layout_.absolute(header.path);
      set.has_changed = set.has_changed || identity_of(path) != header.identity;
      append(set.rivals, rivals_of(path));
    }
    return set;
  }

  const Layout& layout_;
  // By file name.
  std::unordered_multimap<std::string_view, std::string> added_;
  std::unordered_map<std::string, std::optional<FileStatus>> statuses_;
  std::unordered_map<std::string, std::vector<Rival>> rivals_;
  std::unordered_map<std::string, SystemSet> system_sets_;
};

}  // namespace

void audit_outputs(const Layout& layout, const Strings& added_files) {
  Auditor auditor(layout, added_files);
  const std::string folder = records_folder(layout);
  for (const FolderEntry& entry : list_folder(folder)) {
    const std::string path = join_path(folder, entry.name);
    const std::optional<Record> record = Record::parse(try_read_file(path).value_or(""));
    if (!record || (record->files.empty() && record->system_set.empty())) continue;
    if (record_path(layout, record->output.path) != path) continue;
    if (auditor.is_stale(*record, status_of(path).value_or(FileStatus()).modified)) {
      remove_file(layout.absolute(record->output.path));
    }
  }
}

}  // namespace kgen
