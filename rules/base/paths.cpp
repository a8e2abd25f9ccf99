#include "rules/base/paths.h"

#include <filesystem>

#include "rules/base/look_log.h"
#include "rules/base/text.h"

namespace kgen {

std::string_view parent_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return {};
  return path.substr(0, slash == 0 ? 1 : slash);
}

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view extension_of(std::string_view path) {
  const std::string_view name = file_name_of(path);
  const size_t dot = name.rfind('.');
  return dot == std::string_view::npos || dot == 0 ? std::string_view() : name.substr(dot);
}

std::string_view stem_of(std::string_view path) {
  const std::string_view name = file_name_of(path);
  return name.substr(0, name.size() - extension_of(name).size());
}

std::string join_path(std::string_view folder, std::string_view path) {
  if (path.starts_with('/') || folder.empty() || folder == ".") return std::string(path);
  std::string joined;
  joined.reserve(folder.size() + path.size() + 1);
  joined += folder;
  if (!folder.ends_with('/')) joined += '/';
  return joined.append(path);
}

std::string normal_path(std::string_view path) {
  if (!path.empty() && !contains(path, "./") && !contains(path, "//") && !path.ends_with('.') &&
      !path.ends_with('/')) {
    return std::string(path);
  }
  std::string normal = std::filesystem::path(path).lexically_normal().string();
  if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
  return normal.empty() ? "." : normal;
}

std::string relative_path(std::string_view path, std::string_view from) {
  if (path == from) return ".";
  std::string ups;
  for (; !is_inside(path, from); from = parent_of(from)) ups += "../";
  if (path == from) return ups.substr(0, ups.size() - 1);
  return ups.append(path.substr(from.size() + (from == "/" ? 0 : 1)));
}

bool is_inside(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || path[folder.size()] == '/' || folder == "/");
}

std::string absolute_path(const std::string& path) {
  const size_t climb = (path + "/").rfind("/../");
  if (climb == std::string::npos) return normal_path(path);
  std::error_code error;
  const std::string folder = std::filesystem::canonical(path.substr(0, climb + 3), error).string();
  std::string absolute = normal_path(error ? path : folder + path.substr(climb + 3));
  LookLog::note(Question::absolute_path, path, [&] { return hash_of(absolute); });
  return absolute;
}

std::string real_path(const std::string& path) {
  std::string real =
      normal_path(std::filesystem::weakly_canonical(std::filesystem::absolute(path)).string());
  LookLog::note(Question::real_path, path, [&] { return hash_of(real); });
  return real;
}

}  // namespace kgen
