#include "generator/ninja/source_goals.h"

#include <unordered_set>

#include "generator/graph/source_steps.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

// Takes out the names that mean a file or another goal already.
void drop_taken(std::unordered_set<std::string>& names, const Graph& graph, const Project& project,
                const Layout& layout) {
  for (const Step& step : graph.steps) {
    names.erase(step.output);
    for (const Strings* paths : {&step.inputs, &step.also_reads, &step.also_writes}) {
      for (const std::string& path : *paths) names.erase(path);
    }
  }
  for (const Strings& paths : graph.order_only_lists) {
    for (const std::string& path : paths) names.erase(path);
  }
  const auto drop_alias = [&](std::string_view name) {
    names.erase(std::string(name));
    names.erase(layout.in_build(name));
  };
  std::ranges::for_each(fixed_aliases, drop_alias);
  for (const Target& target : project.targets) {
    drop_alias(target.name);
    for (const Slice& slice : target.slices) drop_alias(slice.arch->file_name);
  }
  for (const Arch* arch : project.selection) drop_alias(arch->file_name);
}

}  // namespace

Strings write_source_goals(ninja::Writer& writer, const Graph& graph, const Project& project,
                           const Layout& layout) {
  std::vector<SourceSteps> sources = steps_by_source(graph);
  const std::string prefix = layout.in_build("");
  const auto name_of = [&](const SourceSteps& source) {
    return prefix + std::string(source.label);
  };
  std::unordered_set<std::string> free_names;
  for (const SourceSteps& source : sources) {
    if (!source.label.starts_with('/') && !source.label.starts_with("../") &&
        ninja::path_problem(source.label).empty()) {
      free_names.insert(name_of(source));
    }
  }
  drop_taken(free_names, graph, project, layout);

  Strings goals;
  for (SourceSteps& source : sources) {
    std::string& goal = goals.emplace_back(name_of(source));
    if (free_names.erase(goal) == 0) {
      goal = layout.in_state(state::hidden, "source-" + to_hex(hash_of(source.path)));
    }
    source.results.emplace_back(source.path);
    writer.build({&goal, 1}, "phony", source.results);
  }
  return goals;
}

}  // namespace kgen
