// Reading, writing and looking at files. Whatever can fail throws a Failure that names the file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/base/hash.h"

namespace kgen {

// Nanoseconds since the epoch.
using FileTime = std::int64_t;

// The mtime of a file whose mere presence should count for Ninja.
inline constexpr FileTime long_ago = 1'000'000'000;

struct FileStatus {
  bool is_folder = false;
  bool is_regular = false;
  std::int64_t size = 0;
  FileTime modified = 0;
  // When it last arrived at its place or was altered in any way. No program can set this.
  FileTime changed = 0;
  // Of both times, the inode and the size, so it differs once the file is edited or replaced.
  Hash stamp = 0;

  // Whether every change after `time` gives it another stamp. File clocks tick slowly.
  bool is_settled_at(FileTime time) const;
};

struct FolderEntry {
  std::string name;
  bool is_folder = false;
  bool is_link = false;

  auto operator<=>(const FolderEntry&) const = default;
  void serialize(auto& members) { members(name, is_folder, is_link); }
};

FileTime present_time();
// Follows symbolic links; nothing when the path does not exist.
std::optional<FileStatus> status_of(const std::string& path);
// Of a symbolic link itself, which is neither a folder nor regular.
std::optional<FileStatus> own_status_of(const std::string& path);
// 0 when the path does not exist.
Hash stamp_of(const std::string& path);
bool is_file(const std::string& path);
bool is_folder(const std::string& path);
// Sorted by name; empty when the folder cannot be read.
std::vector<FolderEntry> list_folder(const std::string& folder);
Hash hash_of_listing(const std::vector<FolderEntry>& entries);

std::string read_file(const std::string& path);
std::optional<std::string> try_read_file(const std::string& path);
// The first few bytes, which tell a file's format; "" when it cannot be read.
std::string read_start(const std::string& path);
// `hash_of` a regular file's bytes, which it never holds all at once.
std::optional<Hash> content_of_file(const std::string& path);

void make_folders(const std::string& folder);
// Makes the folder, and renames the file into place so that no reader sees half of it.
void write_file(const std::string& path, std::string_view content,
                std::optional<FileTime> modified = {});
// The same, but an equal file keeps its mtime. Returns whether it wrote.
bool write_if_changed(const std::string& path, std::string_view content);
// Makes the folder of `to`.
void move_file(const std::string& from, const std::string& to);
// A file that is already gone is no failure.
void remove_file(const std::string& path);
// Makes or repoints a symbolic link. It is relative, so the two may move together.
void link_to(const std::string& absolute_target, const std::string& link);
// To the present when `time` is empty.
void set_modified(const std::string& path, std::optional<FileTime> time = {});

}  // namespace kgen
