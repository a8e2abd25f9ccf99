#include "generator/build_dir/install.h"

#include <fmt/format.h>

#include <filesystem>

#include "generator/build_dir/output_tree.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/tools/run_path.h"

namespace kgen {
namespace {

namespace fs = std::filesystem;

// "" for anything but a symbolic link.
std::string link_text(const std::string& path) {
  std::error_code not_a_link;
  return fs::read_symlink(path, not_a_link);
}

// These return whether they wrote.
bool install_link(const std::string& text, const std::string& to) {
  if (link_text(to) == text) return false;
  make_folders(std::string(parent_of(to)));
  remove_file(to);
  fs::create_symlink(text, to);
  return true;
}

bool install_file(const std::string& from, const std::string& to, const Strings& build_run_path) {
  std::string bytes = read_file(from);
  if (!build_run_path.empty()) {
    Strings folders = run_path_of(bytes);
    for (const std::string& folder : build_run_path) {
      if (!folders.empty() && folders.front() == folder) folders.erase(folders.begin());
    }
    shorten_run_path(bytes, folders);
  }
  if (!link_text(to).empty()) remove_file(to);
  const bool changed = write_if_changed(to, bytes);
  fs::permissions(to, fs::status(from).permissions());
  return changed;
}

void install(const ListedOutput& output, bool keeps_link, const std::string& from,
             const std::string& to) {
  bool changed = false;
  for (const std::string& path : paths_of_output(from)) {
    const std::string place = to + path.substr(from.size());
    const std::string text = keeps_link || path != from ? link_text(path) : "";
    const bool wrote = !text.empty()     ? install_link(text, place)
                       : is_folder(path) ? fs::create_directories(place)
                                         : install_file(path, place, output.build_run_path);
    changed = changed || wrote;
  }
  fmt::print("{} {}\n", changed ? "Installing" : "Up to date", to);
}

// A command's link into the build folder would lead nowhere once it is installed.
bool leads_to_installed_file(const OutputList& list, const ListedOutput& link,
                             const std::string& text) {
  const std::string end = normal_path(join_path(parent_of(link.install_path), text));
  const auto holds_end = [&](const ListedOutput& other) {
    return is_inside(end, other.install_path);
  };
  return !text.empty() && (std::ranges::any_of(list.outputs, holds_end) ||
                           std::ranges::any_of(list.files, holds_end));
}

}  // namespace

void install_outputs(const OutputList& list, const std::string& build_dir,
                     const std::string& root) {
  const auto place_of = [&](const ListedOutput& output) {
    return normal_path(join_path(root, output.install_path));
  };
  for (const ListedOutput& output : list.outputs) {
    const std::string from = join_path(build_dir, output.path);
    install(output, leads_to_installed_file(list, output, link_text(from)), from, place_of(output));
  }
  for (const ListedOutput& file : list.files) {
    install(file, true, join_path(build_dir, file.path), place_of(file));
  }
}

}  // namespace kgen
