#include "generator/build_dir/layout.h"

#include <fmt/format.h>

#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/base/state_file.h"

namespace kgen {
namespace {

constexpr std::string_view layout_mark = "kgen layout 2";

// Older build folders have the folders between NUL bytes, and are read before they are upgraded.
std::optional<Layout> parse_first_version(std::string_view bytes) {
  const Strings fields = split(bytes, std::string_view("\0", 1));
  if (fields.size() < 3 || !bytes.starts_with('/')) return std::nullopt;
  return Layout{fields[0], fields[1], fields[2], {fields.begin() + 3, fields.end()}};
}

Layout moved(Layout layout, std::string ninja_dir) {
  for (std::string* folder : {&layout.build_dir, &layout.source_dir}) {
    *folder = normal_path(join_path(ninja_dir, relative_path(*folder, layout.ninja_dir)));
  }
  layout.ninja_dir = std::move(ninja_dir);
  return layout;
}

}  // namespace

std::string Layout::in_build(std::string_view path) const {
  return join_path(relative_path(build_dir, ninja_dir), path);
}

std::string Layout::in_state(StatePath path, std::string_view name) const {
  return in_build(path.text).append(name);
}

std::string Layout::source_root() const {
  std::string root = relative_path(source_dir, ninja_dir);
  return contains(root, "=") ? in_state(state::source_link) : root;
}

std::string Layout::relative(const std::string& absolute_path) const {
  const bool is_source = is_inside(absolute_path, source_dir) &&
                         (!is_inside(absolute_path, build_dir) || is_inside(source_dir, build_dir));
  if (!is_source || !contains(source_dir, "=")) return relative_path(absolute_path, ninja_dir);
  return normal_path(join_path(source_root(), relative_path(absolute_path, source_dir)));
}

std::string Layout::absolute(std::string_view path) const {
  if (contains(path, state::folder.text) && is_inside(path, in_state(state::source_link))) {
    return normal_path(source_dir + std::string(path.substr(in_state(state::source_link).size())));
  }
  return normal_path(join_path(ninja_dir, path));
}

bool Layout::is_system(std::string_view absolute_path) const {
  return std::ranges::any_of(system_dirs,
                             [&](const auto& folder) { return is_inside(absolute_path, folder); });
}

bool Layout::is_system_header(const std::string& path) const {
  return is_system(real_path(join_path(parent_of(path), "."))) || is_system(real_path(path));
}

bool Layout::is_in_build(std::string_view path) const {
  // An adopted project lies in its build folder, and its objects among the other build's files.
  return is_inside(absolute(path), source_dir == build_dir ? ninja_dir : build_dir);
}

bool Layout::holds_outputs(std::string_view absolute_path) const {
  const auto is_under = [&](const std::string& folder) {
    return is_inside(absolute_path, folder) && !is_inside(source_dir, folder);
  };
  return is_under(build_dir) || is_under(ninja_dir);
}

void Layout::save() const {
  write_if_changed(state::layout.in(build_dir), encode_state(layout_mark, *this));
  if (source_root() == in_state(state::source_link)) {
    link_to(source_dir, join_path(ninja_dir, source_root()));
  }
}

Layout Layout::load(const std::string& build_dir) {
  const std::string bytes = try_read_file(state::layout.in(build_dir)).value_or("");
  std::optional<Layout> layout = decode_state<Layout>(layout_mark, bytes);
  if (!layout) layout = parse_first_version(bytes);
  if (!layout) {
    throw Failure(fmt::format("kgen has generated no build in '{}'", build_dir),
                  "run kgen first, or name the build folder with -B");
  }
  return std::move(*layout);
}

Layout Layout::load_in_place(const std::string& build_dir) {
  Layout layout = load(build_dir);
  const std::string now = real_path(build_dir);
  if (real_path(layout.build_dir) == now) return layout;
  return moved(layout,
               normal_path(join_path(now, relative_path(layout.ninja_dir, layout.build_dir))));
}

Layout Layout::load_for_step(const std::string& build_dir) {
  return moved(load(build_dir), real_path("."));
}

bool is_build_folder(const std::string& folder) {
  return (is_folder(state::folder.in(folder)) || is_file(folder + "/CMakeCache.txt")) &&
         !is_file(folder + "/kgen.yaml") && !is_file(folder + "/CMakeLists.txt");
}

}  // namespace kgen
