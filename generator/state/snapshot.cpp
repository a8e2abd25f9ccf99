#include "generator/state/snapshot.h"

#include <ranges>
#include <set>

#include "rules/system/paths.h"

namespace kgen {
namespace {

constexpr std::string_view separator("\0", 1);

// A second change within one tick of the file clock leaves the folder's date as it is.
constexpr FileTime settling_time = 20'000'000;

std::string snapshot_path(const std::string& build_dir) { return build_dir + "/.kgen/folders"; }

}  // namespace

std::map<std::string, Snapshot::Listing> Snapshot::load(const std::string& build_dir) {
  std::map<std::string, Listing> listings;
  const Strings fields = split(try_read_file(snapshot_path(build_dir)).value_or(""), separator);
  for (size_t index = 0; index + 2 < fields.size(); index += 3) {
    listings[fields[index]] = {from_hex(fields[index + 1]), fields[index + 2]};
  }
  return listings;
}

bool Snapshot::has_seen(const std::string& build_dir, const std::string& file) {
  return has(split(load(build_dir)[std::string(parent_of(file))].names, "/"), file_name_of(file));
}

Snapshot::Snapshot(const Layout& layout, Strings roots)
    : layout_(layout), before_(load(layout.build_dir)) {
  std::vector<Hash> open;
  for (const std::string& folder : layout.system_dirs) walk(folder, false, open);
  std::ranges::sort(roots);
  for (const std::string& root : roots) walk(root, true, open);
  for (const std::string& folder : link_targets_) watch_alone(folder);
  has_changed_ = has_changed_ || now_.size() != before_.size();
}

Snapshot::Listing Snapshot::read(const std::string& folder, bool lists_files) {
  const auto old = before_.find(folder);
  const Strings old_list = old != before_.end() ? split(old->second.names, "/") : Strings();
  const std::set<std::string> old_names(old_list.begin(), old_list.end());
  Listing listing{.names = "/"};
  std::set<std::string> targets;
  for (const FolderEntry& entry : list_folder(folder)) {
    if (entry.is_folder && !entry.name.starts_with('.')) listing.names += "\t" + entry.name + "/";
    if (entry.is_link && !entry.is_folder) {
      targets.emplace(parent_of(real_path(join_path(folder, entry.name))));
    }
    if (entry.is_folder || !lists_files) continue;
    listing.names += entry.name + "/";
    if (!old_names.contains(entry.name)) added_files_.push_back(join_path(folder, entry.name));
  }
  for (const std::string& target : targets) listing.names += replace_all(target, "/", "\n") + "/";
  return listing;
}

void Snapshot::walk(const std::string& folder, bool lists_files, std::vector<Hash>& open) {
  if (now_.contains(folder)) return;
  const std::optional<FileStatus> status = status_of(folder);
  // A link may lead back up the tree.
  if (!status || !status->is_folder || has(open, status->identity)) return;
  const bool is_output = folder != layout_.source_dir && !open.empty() &&
                         (folder == layout_.build_dir || folder == layout_.ninja_dir ||
                          (lists_files && is_build_folder(folder)));
  if (is_output) return;

  const auto old = before_.find(folder);
  const bool is_same = old != before_.end() && old->second.identity == status->identity;
  has_changed_ = has_changed_ || !is_same;
  Listing& listing = now_[folder] = is_same ? old->second : read(folder, lists_files);
  date(listing, *status);

  if (!contains(listing.names, "\t") && !contains(listing.names, "\n")) return;
  open.push_back(status->identity);
  for (const std::string& name : split(listing.names, "/")) {
    if (name.starts_with('\n')) link_targets_.insert(replace_all(name, "\n", "/"));
    if (name.starts_with('\t')) walk(join_path(folder, name.substr(1)), lists_files, open);
  }
  open.pop_back();
}

void Snapshot::watch_alone(const std::string& folder) {
  const std::optional<FileStatus> status = status_of(folder);
  if (!status || now_.contains(folder) || layout_.holds_outputs(folder)) return;
  // Under a name of its own, since it has no listing that a later walk could reuse.
  const std::string name = folder + "/.";
  const auto old = before_.find(name);
  has_changed_ = has_changed_ || old == before_.end() || old->second.identity != status->identity;
  date(now_[name] = {.names = "/"}, *status);
}

void Snapshot::date(Listing& listing, const FileStatus& status) {
  listing.identity = started_ - status.modified > settling_time ? status.identity : 0;
  newest_ = std::max(newest_, status.modified);
}

bool Snapshot::was_disturbed(FileTime time) const {
  return std::ranges::any_of(std::views::keys(now_), [&](const std::string& folder) {
    const bool is_written =
        before_.empty() ? is_inside(layout_.build_dir, folder) : folder == layout_.build_dir;
    return !is_written && !layout_.is_system(folder) &&
           status_of(folder).value_or(FileStatus()).modified > time;
  });
}

Strings Snapshot::folders() const {
  Strings names;
  for (const auto& [folder, listing] : now_) {
    names.push_back(folder.ends_with("/.") ? normal_path(folder) : folder);
  }
  return names;
}

void Snapshot::save() const {
  if (!has_changed_) return;
  std::string text;
  for (const auto& [folder, listing] : now_) {
    text.append(folder).append(separator).append(to_hex(listing.identity)).append(separator);
    text.append(listing.names).append(separator);
  }
  write_file(snapshot_path(layout_.build_dir), text);
}

}  // namespace kgen
