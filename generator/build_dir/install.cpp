#include "generator/build_dir/install.h"

#include <fmt/format.h>

#include <filesystem>

#include "generator/build_dir/output_tree.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {

namespace {

namespace fs = std::filesystem;

// Returns whether it wrote.
bool install_one(const std::string& from, const std::string& to, bool keeps_link) {
  if (keeps_link && fs::is_symlink(from)) {
    std::error_code not_a_link;
    if (fs::read_symlink(to, not_a_link) == fs::read_symlink(from)) return false;
    remove_file(to);
    fs::copy_symlink(from, to);
    return true;
  }
  if (is_folder(from)) return fs::create_directories(to);
  const bool changed = write_if_changed(to, read_file(from));
  fs::permissions(to, fs::status(from).permissions());
  return changed;
}

}  // namespace

void install_outputs(const std::vector<ListedOutput>& outputs, const std::string& build_dir,
                     const std::string& root) {
  for (const ListedOutput& output : outputs) {
    const std::string from = join_path(build_dir, output.path);
    const std::string to = normal_path(join_path(root, output.install_path));
    bool changed = false;
    for (const std::string& path : paths_of_output(from)) {
      changed = install_one(path, to + path.substr(from.size()), path != from) || changed;
    }
    fmt::print("{} {}\n", changed ? "Installing" : "Up to date", to);
  }
}

}  // namespace kgen
