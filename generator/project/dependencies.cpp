#include "generator/project/dependencies.h"

#include <fmt/format.h>

#include <unordered_map>
#include <unordered_set>

#include "generator/project/bounds.h"
#include "generator/project/files_in_use.h"
#include "generator/project/scalars.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/tools/host_link.h"

namespace kgen {
namespace {

std::vector<Content*> contents_of(const Target& target) {
  std::vector<Content*> contents{target.common.get()};
  for (const Slice& slice : target.slices) append_new(contents, slice.content.get());
  return contents;
}

void depend(Content& content, const Dependency& dependency) {
  if (std::ranges::find(content.deps, dependency.target, &Dependency::target) ==
      content.deps.end()) {
    content.deps.push_back(dependency);
  }
}

bool is_link(const std::string& path) {
  const std::optional<FileStatus> status = own_status_of(path);
  return status && !status->is_regular && !status->is_folder;
}

class Linker {
 public:
  explicit Linker(Resolution& resolution)
      : resolution_(resolution),
        project_(resolution.project),
        diagnostics_(resolution.diagnostics),
        files_(project_, diagnostics_) {
    for (const Target& target : project_.targets) by_name_.emplace(target.name, &target);
  }

  void run() {
    for (const Target& target : project_.targets) {
      for (Content* content : contents_of(target)) {
        link_names(target, *content);
        if (target.skipped.empty()) link_files(target, *content);
      }
    }
    diagnostics_.stop_on_errors();
    order();
    if (!link_include_dirs()) return;
    order();
  }

 private:
  void link_names(const Target& target, Content& content) {
    for (const Value& name : content.settings->each("deps")) {
      const auto found = by_name_.find(name.text);
      if (found != by_name_.end()) {
        depend(content, {found->second, name.where});
        continue;
      }
      resolution_.spend(project_.targets.size() * 8, name.where);
      Strings names;
      bool matched = false;
      for (const Target& other : project_.targets) {
        names.push_back(other.name);
        if (&other == &target || !matches_pattern(name.text, other.name)) continue;
        depend(content, {&other, name.where});
        matched = true;
      }
      if (matched) continue;
      diagnostics_.error(name.where, fmt::format("there is no target '{}'", name.text),
                         choice_hint(name.text, names, "the targets are"));
    }
  }

  void link_files(const Target& target, Content& content) {
    const bool follows_parent = content.settings->find("after") != nullptr;
    const auto link = [&](const std::string& path, Location where) {
      // The parent build may have yet to write it.
      if (follows_parent && files_.maker_of(path) == nullptr) return;
      if (const Target* maker = files_.find_input(path, where)) {
        depend(content, {maker, where, false});
      }
    };
    const auto link_settings = [&](const Values& settings) {
      for (const Value& input : settings.each("inputs")) link(input.text, input.where);
      for (const Value& folder : settings.each("include_dirs")) files_.check_folder(folder);
    };
    link_settings(*content.settings);
    link_libraries(content);
    for (const Source& source : content.sources) {
      // A source that only an unselected architecture uses may be made for that one alone.
      if (is_inside(source.path, project_.build_dir) && !target.slices.empty() &&
          !target.uses(source)) {
        continue;
      }
      // A link is installed as it is, wherever it leads.
      if (target.kind == Kind::files && is_link(source.path) &&
          files_.maker_of(source.path) == nullptr)
        continue;
      link(source.path, source.where);
      if (source.settings != content.settings) link_settings(*source.settings);
    }
    for (const Value& argument : content.settings->each("run")) {
      const Target* maker = files_.maker_of(argument.text);
      if (maker != nullptr && maker != &target) depend(content, {maker, argument.where, false});
    }
  }

  // A library that the build makes is waited for. Planning reports one that is missing.
  void link_libraries(Content& content) {
    for (const Value& folder : content.settings->each("lib_dirs")) files_.check_folder(folder);
    for (const Value& library : content.settings->each("libs")) {
      Strings paths{library.text};
      for (const Value& folder : content.settings->each("lib_dirs")) {
        for (const std::string& name : library_file_names(library.text)) {
          paths.push_back(join_path(folder.text, name));
        }
      }
      for (const std::string& path : paths) {
        if (const Target* maker = files_.maker_of(path))
          depend(content, {maker, library.where, false});
      }
    }
  }

  // A target that searches a folder waits for the headers that are generated there.
  bool link_include_dirs() {
    bool linked = false;
    for (const Target& target : project_.targets) {
      for (Content* content : contents_of(target)) {
        for (const Dependency& maker : files_.header_makers(*content)) {
          std::unordered_set<const Target*> seen;
          if (reaches(*maker.target, target, seen)) continue;
          depend(*content, maker);
          linked = true;
        }
      }
    }
    return linked;
  }

  bool reaches(const Target& from, const Target& to, std::unordered_set<const Target*>& seen) {
    if (&from == &to) return true;
    if (!seen.insert(&from).second) return false;
    resolution_.spend(16, from.where);
    for (const Content* content : contents_of(from)) {
      for (const Dependency& dependency : content->deps) {
        if (reaches(*dependency.target, to, seen)) return true;
      }
    }
    return false;
  }

  void order() {
    project_.order.clear();
    depths_.clear();
    std::vector<const Target*> open;
    for (const Target& target : project_.targets) visit({&target, target.where}, open);
  }

  // Returns the length of the longest chain below the target.
  size_t visit(const Dependency& edge, std::vector<const Target*>& open) {
    const Target& target = *edge.target;
    if (const auto done = depths_.find(&target); done != depths_.end()) return done->second;
    if (auto member = std::ranges::find(open, &target); member != open.end()) {
      Strings names;
      for (; member != open.end(); ++member) names.push_back((*member)->name);
      diagnostics_.fatal(
          edge.where, fmt::format("dependency cycle: {} -> {}", join(names, " -> "), target.name),
          "remove one of these dependencies");
    }
    size_t depth = 0;
    open.push_back(&target);
    for (const Content* content : contents_of(target)) {
      for (const Dependency& dependency : content->deps) {
        const bool fits = open.size() <= bounds::dependency_depth;
        if (fits) depth = std::max(depth, visit(dependency, open) + 1);
        if (!fits || depth > bounds::dependency_depth) {
          diagnostics_.fatal(dependency.where,
                             fmt::format("this chain of dependencies passes the limit of {}",
                                         bounds::dependency_depth),
                             "merge some of the targets");
        }
      }
    }
    open.pop_back();
    project_.order.push_back(&target);
    return depths_[&target] = depth;
  }

  Resolution& resolution_;
  Project& project_;
  Diagnostics& diagnostics_;
  FilesInUse files_;
  std::unordered_map<std::string_view, const Target*> by_name_;
  std::unordered_map<const Target*, size_t> depths_;
};

}  // namespace

void link_dependencies(Resolution& resolution) { Linker(resolution).run(); }

}  // namespace kgen
