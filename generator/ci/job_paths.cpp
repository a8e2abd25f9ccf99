#include "generator/ci/job_paths.h"

#include <optional>
#include <ranges>

#include "rules/base/paths.h"

namespace kgen {
namespace {

// By the innermost of the folders that holds it.
std::optional<std::string> relocated(const std::string& path,
                                     const std::map<std::string, std::string>& folders) {
  for (const auto& [from, to] : std::views::reverse(folders)) {
    if (is_inside(path, from)) return to + path.substr(from.size());
  }
  return std::nullopt;
}

std::ptrdiff_t shared_last_parts(const std::string& left, const std::string& right) {
  const Strings ours = split(left, "/");
  const Strings theirs = split(right, "/");
  return std::mismatch(ours.rbegin(), ours.rend(), theirs.rbegin(), theirs.rend()).first -
         ours.rbegin();
}

}  // namespace

// A folder that only the job has stands for the first of the join's own that ends most like it.
JobPaths::JobPaths(Layout job, const Layout& join) : job_(std::move(job)), join_(join) {
  Strings unpaired = join.system_dirs;
  std::erase_if(unpaired, [&](const std::string& folder) { return has(job_.system_dirs, folder); });
  for (const std::string& folder : job_.system_dirs) {
    std::string& counterpart = system_dirs_[folder] = folder;
    if (has(join.system_dirs, folder) || unpaired.empty()) continue;
    const auto likeness = [&](const std::string& own) { return shared_last_parts(own, folder); };
    const auto best = std::ranges::max_element(unpaired, {}, likeness);
    if (likeness(*best) == 0 && job_.system_dirs.size() != join.system_dirs.size()) continue;
    counterpart = *best;
    unpaired.erase(best);
  }
}

void JobPaths::add_links(const std::map<std::string, std::string>& real_folders) {
  links_.insert(real_folders.begin(), real_folders.end());
}

std::string JobPaths::in_job(const std::string& recorded) const {
  return relative_path(job_.absolute(recorded), job_.build_dir);
}

std::string JobPaths::here(const std::string& recorded) const {
  const std::string then = job_.absolute(recorded);
  std::optional<std::string> path = relocated(relocated(then, links_).value_or(then), system_dirs_);
  const bool is_toolchain = path.has_value();
  if (!is_toolchain) {
    const bool is_built =
        is_inside(then, job_.build_dir) && !is_inside(job_.source_dir, job_.build_dir);
    const bool stays = !is_built && recorded.starts_with('/') && !is_inside(then, job_.source_dir);
    const auto root = is_built ? &Layout::build_dir : &Layout::source_dir;
    path = stays ? then : normal_path(join_path(join_.*root, relative_path(then, job_.*root)));
  }
  const bool is_own = is_inside(*path, join_.source_dir) || is_inside(*path, join_.build_dir);
  return is_toolchain || (recorded.starts_with('/') && !is_own) ? *path : join_.relative(*path);
}

}  // namespace kgen
