#include "generator/report/source_lookup.h"

#include <fmt/format.h>

#include "generator/report/wording.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

std::map<std::string, std::vector<const Target*>> compiled_sources(const Project& project,
                                                                   const Target* only) {
  std::map<std::string, std::vector<const Target*>> sources;
  for (const Target& target : project.targets) {
    if (!is_among(target.kind, kinds::compiled) || (only != nullptr && only != &target)) continue;
    for (const Slice& slice : target.slices) {
      for (const Source& source : slice.content->sources) {
        if (is_compiled(source.language)) append_new(sources[source.path], &target);
      }
    }
  }
  return sources;
}

}  // namespace

std::optional<NamedSource> find_source(const Project& project, const std::string& name,
                                       const Target* only) {
  const auto sources = compiled_sources(project, only);
  for (const std::string& path : {normal_path(join_path(real_path("."), name)), real_path(name),
                                  normal_path(join_path(project.source_dir, name))}) {
    const auto found = sources.find(path);
    if (found != sources.end()) return NamedSource{path, found->second};
  }
  std::optional<NamedSource> match;
  Strings candidates;
  for (const auto& [path, targets] : sources) {
    if (!path.ends_with("/" + normal_path(name))) continue;
    match = {path, targets};
    candidates.push_back(relative_path(path, real_path(".")));
  }
  if (candidates.size() < 2) return match;
  throw Failure(fmt::format("'{}' may be any of {} sources", name, candidates.size()),
                "choose from " + first_few(candidates));
}

NamedSource source_named(const Project& project, const std::string& name, const Target* only) {
  if (std::optional<NamedSource> source = find_source(project, name, only)) return *source;
  Strings names;
  for (const auto& [path, targets] : compiled_sources(project, only)) {
    append_new(names, std::string(file_name_of(path)));
  }
  const std::string guess = did_you_mean(file_name_of(name), names);
  throw Failure(fmt::format("{} compiles no source '{}'",
                            only != nullptr ? "'" + only->name + "'" : "the build", name),
                !guess.empty()  ? guess
                : names.empty() ? "it has no sources"
                                : "its sources are " + first_few(names));
}

bool names_arch(const std::string& name, const TargetId& id) {
  const Strings wanted = split(lowercase(name), ":");
  const Strings had = split(id.text(), ":");
  return lowercase(name) == id.file_name() ||
         (!wanted.empty() && wanted[0] == id.chip &&
          std::ranges::all_of(wanted, [&](const std::string& part) { return has(had, part); }));
}

bool names_arch(const std::string& name, const Arch& arch) {
  return name == arch.alias || names_arch(name, arch.id) ||
         std::ranges::any_of(arch.selected,
                             [&](const TargetId& id) { return names_arch(name, id); });
}

Strings arch_names(const Strings& lists) { return split(join(lists, ","), ",; \t\n"); }

}  // namespace kgen
