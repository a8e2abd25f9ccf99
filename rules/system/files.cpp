#include "rules/system/files.h"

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

#include "rules/system/descriptor.h"
#include "rules/system/failure.h"
#include "rules/system/paths.h"

namespace kgen {
namespace {

constexpr FileTime second = 1'000'000'000;

[[noreturn]] void fail(std::string_view verb, const std::string& path, int error = errno) {
  throw Failure(fmt::format("cannot {} '{}': {}", verb, path, std::strerror(error)));
}

std::string draft_beside(const std::string& path) {
  return join_path(parent_of(path), fmt::format(".kgen-draft-{}", static_cast<long>(gettid())));
}

}  // namespace

FileTime present_time() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::optional<FileStatus> status_of(const std::string& path) {
  struct stat raw{};
  if (stat(path.c_str(), &raw) != 0) return std::nullopt;
  const FileTime modified = raw.st_mtim.tv_sec * second + raw.st_mtim.tv_nsec;
  const std::array<std::int64_t, 3> facts{modified, raw.st_size,
                                          static_cast<std::int64_t>(raw.st_ino)};
  return FileStatus{.is_folder = S_ISDIR(raw.st_mode),
                    .is_regular = S_ISREG(raw.st_mode),
                    .size = raw.st_size,
                    .modified = modified,
                    .identity = hash_of(std::string_view(
                        reinterpret_cast<const char*>(facts.data()), sizeof facts)),
                    .changed = raw.st_ctim.tv_sec * second + raw.st_ctim.tv_nsec};
}

Hash identity_of(const std::string& path) {
  return status_of(path).value_or(FileStatus()).identity;
}

bool is_file(const std::string& path) { return status_of(path).value_or(FileStatus()).is_regular; }

bool is_folder(const std::string& path) { return status_of(path).value_or(FileStatus()).is_folder; }

std::vector<FolderEntry> list_folder(const std::string& folder) {
  std::vector<FolderEntry> entries;
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
  if (!stream) return entries;
  while (const dirent* entry = readdir(stream.get())) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    const bool is_link = entry->d_type == DT_LNK;
    const bool must_ask = is_link || entry->d_type == DT_UNKNOWN;
    entries.push_back({std::string(name),
                       must_ask ? is_folder(join_path(folder, name)) : entry->d_type == DT_DIR,
                       is_link});
  }
  std::ranges::sort(entries, {}, &FolderEntry::name);
  return entries;
}

std::optional<std::string> try_read_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file ? file.read_all() : std::nullopt;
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

void write_file(const std::string& path, std::string_view content) {
  make_folders(std::string(parent_of(path)));
  const std::string draft = draft_beside(path);
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file || !file.write_all(content) || rename(draft.c_str(), path.c_str()) != 0) {
    const int error = errno;
    unlink(draft.c_str());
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
  const std::string draft = draft_beside(link);
  remove_file(draft);
  if (symlink(target.c_str(), draft.c_str()) != 0) fail("write", link);
  move_file(draft, link);
}

void set_modified(const std::string& path, std::optional<FileTime> time) {
  const timespec modified =
      time ? timespec{*time / second, *time % second} : timespec{0, UTIME_NOW};
  const std::array<timespec, 2> times{timespec{0, UTIME_OMIT}, modified};
  if (utimensat(AT_FDCWD, path.c_str(), times.data(), 0) != 0) fail("set the date of", path);
}

}  // namespace kgen
