#include "generator/build_dir/output_tree.h"

#include <filesystem>

#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

namespace fs = std::filesystem;

bool is_real_folder(const std::string& path) {
  std::error_code absent;
  return fs::is_directory(fs::symlink_status(path, absent));
}

}  // namespace

Strings paths_of_output(const std::string& path) {
  Strings paths{path};
  if (!is_real_folder(path)) return paths;
  for (const FolderEntry& entry : list_folder(path)) {
    append(paths, paths_of_output(join_path(path, entry.name)));
  }
  return paths;
}

std::optional<Hash> content_of_output(const std::string& path) {
  if (!is_folder(path)) return content_of_file(path);
  Hash content = 0;
  for (const std::string& inner : paths_of_output(path)) {
    std::error_code not_a_link;
    content = hash_of(Strings{inner.substr(path.size()), fs::read_symlink(inner, not_a_link),
                              to_hex(content_of_file(inner).value_or(0))},
                      content);
  }
  return content;
}

void remove_output(const std::string& path) {
  if (!is_real_folder(path)) return remove_file(path);
  fs::remove_all(path);
}

}  // namespace kgen
