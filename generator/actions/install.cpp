#include "generator/actions/install.h"

#include <fmt/format.h>

#include <filesystem>

#include "rules/system/files.h"
#include "rules/system/paths.h"

namespace kgen {

void install_outputs(const std::vector<ListedOutput>& outputs, const std::string& build_dir,
                     const std::string& root) {
  for (const ListedOutput& output : outputs) {
    const std::string from = join_path(build_dir, output.path);
    const std::string to = normal_path(join_path(root, output.install_path));
    const bool changed = write_if_changed(to, read_file(from));
    std::filesystem::permissions(to, std::filesystem::status(from).permissions());
    fmt::print("{} {}\n", changed ? "Installing" : "Up to date", to);
  }
}

}  // namespace kgen
