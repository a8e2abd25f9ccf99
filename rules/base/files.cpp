#include "rules/base/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <memory>

#include "rules/base/descriptor.h"
#include "rules/base/failure.h"
#include "rules/base/look_log.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

constexpr FileTime second = 1'000'000'000;

[[noreturn]] void fail(std::string_view verb, const std::string& path, int error = errno) {
  throw Failure(fmt::format("cannot {} '{}': {}", verb, path, std::strerror(error)));
}

std::string temporary_beside(const std::string& path) {
  return join_path(parent_of(path), fmt::format(".kgen-temporary-{}", static_cast<long>(gettid())));
}

FileStatus status_from(const struct stat& raw) {
  const FileTime modified = raw.st_mtim.tv_sec * second + raw.st_mtim.tv_nsec;
  const FileTime changed = raw.st_ctim.tv_sec * second + raw.st_ctim.tv_nsec;
  const std::array<std::int64_t, 4> facts{modified, changed, raw.st_size,
                                          static_cast<std::int64_t>(raw.st_ino)};
  return {.is_folder = S_ISDIR(raw.st_mode),
          .is_regular = S_ISREG(raw.st_mode),
          .size = raw.st_size,
          .modified = modified,
          .changed = changed,
          .stamp =
              hash_of(std::string_view(reinterpret_cast<const char*>(facts.data()), sizeof facts))};
}

}  // namespace

bool FileStatus::is_settled_at(FileTime time) const {
  constexpr FileTime kernel_tick = 20'000'000;
  return time - changed > (changed % second == 0 ? 2 * second : kernel_tick);
}

FileTime present_time() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::optional<FileStatus> status_of(const std::string& path) {
  struct stat raw{};
  const bool exists = stat(path.c_str(), &raw) == 0;
  // What it is, and whether it can be run. Code that depends on more reads it, or its stamp.
  LookLog::note(Question::status_of, path,
                [&] { return exists ? raw.st_mode & (S_IFMT | S_IXUSR) : 0; });
  return exists ? std::optional(status_from(raw)) : std::nullopt;
}

std::optional<FileStatus> own_status_of(const std::string& path) {
  struct stat raw{};
  return lstat(path.c_str(), &raw) == 0 ? std::optional(status_from(raw)) : std::nullopt;
}

Hash stamp_of(const std::string& path) {
  const Hash stamp = status_of(path).value_or(FileStatus()).stamp;
  LookLog::note(Question::stamp_of, path, [&] { return stamp; });
  return stamp;
}

bool is_file(const std::string& path) { return status_of(path).value_or(FileStatus()).is_regular; }

bool is_folder(const std::string& path) { return status_of(path).value_or(FileStatus()).is_folder; }

std::vector<FolderEntry> list_folder(const std::string& folder) {
  std::vector<FolderEntry> entries;
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
  while (const dirent* entry = stream ? readdir(stream.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    const bool is_link = entry->d_type == DT_LNK;
    const bool must_ask = is_link || entry->d_type == DT_UNKNOWN;
    entries.push_back({std::string(name),
                       must_ask ? is_folder(join_path(folder, name)) : entry->d_type == DT_DIR,
                       is_link});
  }
  std::ranges::sort(entries, {}, &FolderEntry::name);
  LookLog::note(Question::list_folder, folder, [&] { return hash_of_listing(entries); });
  return entries;
}

Hash hash_of_listing(const std::vector<FolderEntry>& entries) {
  Hash hash = hash_of("/");
  for (const FolderEntry& entry : entries)
    hash = hash_of(entry.name, hash + (entry.is_folder ? 1 : 0));
  return hash;
}

std::optional<std::string> try_read_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::optional<std::string> content = file ? file.read_all() : std::nullopt;
  LookLog::note(Question::read_file, path, [&] { return content ? hash_of(*content) : 0; });
  return content;
}

std::string read_start(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  std::string start(24, '\0');
  const ssize_t size = file ? read(file.number(), start.data(), start.size()) : 0;
  start.resize(static_cast<size_t>(std::max<ssize_t>(size, 0)));
  LookLog::note(Question::read_start, path, [&] { return hash_of(start); });
  return start;
}

std::optional<Hash> content_of_file(const std::string& path) {
  const Descriptor file(is_file(path) ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1);
  std::array<char, 1 << 16> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  ssize_t size = -1;
  const Hash content = hash_of_pieces([&] {
    if (file) size = TEMP_FAILURE_RETRY(read(file.number(), buffer.data(), buffer.size()));
    return std::string_view(buffer.data(), static_cast<size_t>(std::max<ssize_t>(size, 0)));
  });
  LookLog::note(Question::read_file, path, [&] { return size == 0 ? content : 0; });
  return size == 0 ? std::optional(content) : std::nullopt;
}

std::string read_file(const std::string& path) {
  std::optional<std::string> content = try_read_file(path);
  if (!content) fail("read", path);
  return std::move(*content);
}

void make_folders(const std::string& folder) {
  if (folder.empty() || is_folder(folder)) return;
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) fail("create the folder", folder, error.value());
}

void write_file(const std::string& path, std::string_view content,
                std::optional<FileTime> modified) {
  make_folders(std::string(parent_of(path)));
  const std::string temporary = temporary_beside(path);
  const Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  const bool is_written = file && file.write_all(content);
  if (is_written && modified) set_modified(temporary, modified);
  if (!is_written || rename(temporary.c_str(), path.c_str()) != 0) {
    const int error = errno;
    unlink(temporary.c_str());
    fail("write", path, error);
  }
}

bool write_if_changed(const std::string& path, std::string_view content) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file && file.holds(content)) return false;
  write_file(path, content);
  return true;
}

void move_file(const std::string& from, const std::string& to) {
  make_folders(std::string(parent_of(to)));
  if (rename(from.c_str(), to.c_str()) != 0) fail("write", to);
}

void remove_file(const std::string& path) {
  if (unlink(path.c_str()) != 0 && errno != ENOENT && errno != ENOTDIR) fail("remove", path);
}

void link_to(const std::string& absolute_target, const std::string& link) {
  const std::string folder(parent_of(link));
  make_folders(folder);
  const std::string target = relative_path(absolute_target, real_path(folder));
  std::error_code ignored;
  if (std::filesystem::read_symlink(link, ignored) == target) return;
  const std::string temporary = temporary_beside(link);
  remove_file(temporary);
  if (symlink(target.c_str(), temporary.c_str()) != 0) fail("write", link);
  move_file(temporary, link);
}

void set_modified(const std::string& path, std::optional<FileTime> time) {
  const timespec modified =
      time ? timespec{*time / second, *time % second} : timespec{0, UTIME_NOW};
  const std::array<timespec, 2> times{timespec{0, UTIME_OMIT}, modified};
  if (utimensat(AT_FDCWD, path.c_str(), times.data(), 0) != 0) fail("set the mtime of", path);
}

}  // namespace kgen
