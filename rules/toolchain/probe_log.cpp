#include "rules/toolchain/probe_log.h"

#include <cstring>
#include <filesystem>

#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

namespace fs = std::filesystem;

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

// A folder's mtime is left out: it changes with files that have nothing to do with the toolchain.
Hash fingerprint_of(const std::string& path, const std::string& pattern) {
  if (!pattern.empty()) return hash_of(matching_names(path, pattern));
  const std::optional<FileStatus> status = status_of(path);
  if (!status) return 0;
  return hash_of(real_path(path), status->is_folder ? 0 : status->stamp);
}

}  // namespace

void ProbeLog::observe(const std::string& path, const std::string& pattern) {
  const Hash fingerprint = fingerprint_of(path, pattern);
  const std::scoped_lock lock(mutex_);
  seen_.try_emplace({path, pattern}, fingerprint);
}

bool ProbeLog::has_file(const std::string& path) {
  observe(path);
  return is_file(path);
}

bool ProbeLog::has_folder(const std::string& path) {
  observe(path);
  return is_folder(path);
}

Strings ProbeLog::matches(const std::string& folder, const std::string& pattern) {
  observe(folder, pattern);
  Strings paths = matching_names(folder, pattern);
  for (std::string& path : paths) path = join_path(folder, path);
  return paths;
}

Hash ProbeLog::content_of(const std::string& path) {
  observe(path);
  const Hash stamp = stamp_of(path);
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = contents_.find(stamp); known != contents_.end()) return known->second;
  }
  const Hash content = content_of_file(path).value_or(0);
  const std::scoped_lock lock(mutex_);
  return contents_[stamp] = content;
}

std::vector<Observation> ProbeLog::observations() const {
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
