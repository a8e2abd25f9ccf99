#include "rules/toolchain/survey.h"

#include <cstring>
#include <filesystem>

#include "rules/system/files.h"
#include "rules/system/paths.h"

namespace kgen {
namespace {

namespace fs = std::filesystem;

// "" for anything but a symbolic link.
std::string link_target(const std::string& path) {
  std::error_code not_a_link;
  return fs::read_symlink(path, not_a_link).string();
}

Strings matching_names(const std::string& folder, const std::string& pattern) {
  Strings names;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    std::string name(file_name_of(entry.path().native()));
    if (matches_pattern(pattern, name)) names.push_back(std::move(name));
  }
  std::ranges::sort(names, [](const std::string& left, const std::string& right) {
    return strverscmp(left.c_str(), right.c_str()) > 0;
  });
  return names;
}

// A folder's date is left out: it changes with files that have nothing to do with the toolchain.
Hash fingerprint_of(const std::string& path, const std::string& pattern) {
  if (!pattern.empty()) return hash_of(matching_names(path, pattern));
  const std::optional<FileStatus> status = status_of(path);
  if (!status) return 0;
  return hash_of(link_target(path), status->is_folder ? 0 : status->identity);
}

// The symbolic links that the kernel passes on its way to `path`, which exists.
void collect_links(const std::string& path, Strings& links) {
  std::string reached = "/";
  for (const std::string& part : split(path, "/")) {
    const std::string next = normal_path(join_path(reached, part));
    const std::string target = link_target(next);
    if (!target.empty()) {
      links.push_back(next);
      collect_links(join_path(reached, target), links);
    }
    reached = target.empty() ? next : real_path(next);
  }
}

// Such as /tmp, whose date changes all the time.
bool is_shared_folder(const std::string& folder) {
  return (fs::status(folder).permissions() & fs::perms::sticky_bit) != fs::perms::none;
}

}  // namespace

void Survey::observe(const std::string& path, const std::string& pattern) {
  const Hash fingerprint = fingerprint_of(path, pattern);
  const std::scoped_lock lock(mutex_);
  seen_.try_emplace({path, pattern}, fingerprint);
}

bool Survey::has_file(const std::string& path) {
  observe(path);
  return is_file(path);
}

bool Survey::has_folder(const std::string& path) {
  observe(path);
  return is_folder(path);
}

Strings Survey::matches(const std::string& folder, const std::string& pattern) {
  observe(folder, pattern);
  Strings paths = matching_names(folder, pattern);
  for (std::string& path : paths) path = join_path(folder, path);
  return paths;
}

Hash Survey::watch(const std::string& path) {
  observe(path);
  const std::optional<FileStatus> status = status_of(path);
  if (!status) return 0;
  Strings paths{real_path(path)};
  const std::string holder(parent_of(paths[0]));
  if (!status->is_folder && !is_shared_folder(holder)) paths.push_back(holder);
  Strings links;
  collect_links(path, links);
  Hash identity = status->identity;
  for (const std::string& link : links) {
    observe(link);
    identity = hash_of(link_target(link), identity);
    paths.emplace_back(parent_of(link));
  }
  const std::scoped_lock lock(mutex_);
  for (const std::string& item : paths) append_new(watched_, item);
  return identity;
}

Strings Survey::watched() const {
  const std::scoped_lock lock(mutex_);
  Strings sorted = watched_;
  std::ranges::sort(sorted);
  return sorted;
}

std::vector<Observation> Survey::observations() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Observation> result;
  result.reserve(seen_.size());
  for (const auto& [place, fingerprint] : seen_) {
    result.push_back({place.first, place.second, fingerprint});
  }
  return result;
}

bool still_holds(const Observation& observation) {
  return fingerprint_of(observation.path, observation.pattern) == observation.fingerprint;
}

}  // namespace kgen
