// A result is a tree of steps whose inner files nothing else needs. Its output comes from a
// MATERIALIZE step, which needs the tree only once a LOOKUP step has found no entry in the cache.
#include "generator/cache/plan_units.h"

#include <fmt/format.h>

#include "generator/cache/cache_unit.h"
#include "generator/graph/step_traits.h"
#include "generator/pch/facts.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

// They share the start of a process and the check of the system's headers.
constexpr size_t units_per_lookup = 8;

bool can_join_unit(const Step& step) {
  const Recipe& recipe = step.rule->recipe;
  const bool only_transforms = has(
      Strings{"copy", "section", "fat-binary", "anchor-kernels", "keep-uncalled"}, recipe.action);
  // A dyndep file has no way to spell a `|`.
  return (only_transforms || has_known_inputs(recipe)) && !contains(step.output, "|");
}

struct Tree {
  Step* root = nullptr;
  CacheUnit result;
  // The source that it compiles, or its target if there are several.
  std::string label;
  // The outputs of other steps among its sources, and the generated files that it may include.
  std::set<std::string> made_sources;
  std::set<std::string> order_only_deps;
  std::vector<Step*> precompiled_users;
};

class UnitPlanner {
 public:
  UnitPlanner(Planner& planner, const Strings& through)
      : planner_(planner),
        graph_(planner.graph),
        lookup_rule_(
            planner.rule({.action = "cache-lookup", .title = "LOOKUP", .options = through})),
        // In place of a command, --join compares the hash of the result's steps.
        materialize_rule_(planner.rule({.action = "materialize",
                                        .title = "MATERIALIZE",
                                        .options = through,
                                        .command = {{"", Slot::cuid}}})) {
    for (Step& step : graph_.steps) {
      makers_.emplace(step.output, &step);
      for (const std::string& path : step.also_writes) makers_.emplace(path, &step);
      for (const Strings* paths : {&step.inputs, &step.also_reads}) {
        for (const std::string& path : *paths) readers_[path].push_back(&step);
      }
    }
    for (const Artifact& artifact : graph_.artifacts) {
      for (const ArchFile& file : artifact.code_objects) parts_.insert(file.path);
    }
  }

  void plan() {
    // A result is not held back by the prerequisites of another.
    std::map<std::pair<std::set<std::string>, std::set<std::string>>, std::vector<Tree>> groups;
    for (Step& step : graph_.steps) {
      if (!can_join_unit(step) || is_inner(step)) continue;
      Tree tree{.root = &step, .result = {.output = step.output}};
      grow(tree, step);
      // Without a compile, there is little to gain.
      if (!tree.label.empty())
        groups[{tree.made_sources, tree.order_only_deps}].push_back(std::move(tree));
    }
    for (auto& [prerequisites, trees] : groups) {
      for (size_t first = 0; first < trees.size(); first += units_per_lookup) {
        add_lookup(
            std::span(trees).subspan(first, std::min(units_per_lookup, trees.size() - first)));
      }
    }
  }

 private:
  bool is_inner(const Step& step) const {
    const auto readers = readers_.find(step.output);
    return step.output.starts_with(objects_folder_) && can_join_unit(step) &&
           readers != readers_.end() && readers->second.size() == 1 &&
           can_join_unit(*readers->second[0]);
  }

  void grow(Tree& tree, Step& step) {
    const Recipe& recipe = step.rule->recipe;
    CacheUnit& result = tree.result;
    result.recipe = hash_of(command_of(recipe, step), result.recipe + step.rule->hash);
    result.recipe = hash_of(Strings{step.arch != nullptr ? step.arch->text : "",
                                    release_option(recipe, planner_.toolchain)},
                            result.recipe);
    if (step.precompiled != nullptr) tree.precompiled_users.push_back(&step);
    if (is_compile(recipe)) {
      tree.label = tree.label.empty() || tree.label == step.label ? step.label : tree.root->label;
    }
    if (step.order_only_deps != nullptr)
      tree.order_only_deps.insert(step.order_only_deps->begin(), step.order_only_deps->end());
    if (&step != tree.root && parts_.contains(step.output)) result.parts.push_back(step.output);
    for (const Strings* paths : {&step.inputs, &step.also_reads}) {
      result.recipe = hash_of(*paths, result.recipe);
      for (const std::string& path : *paths) {
        const auto maker = makers_.find(path);
        if (maker != makers_.end() && is_inner(*maker->second)) {
          grow(tree, *maker->second);
          continue;
        }
        append_new(result.sources, path);
        if (maker != makers_.end()) tree.made_sources.insert(path);
      }
    }
  }

  CacheRole& role_of(Step& step) {
    if (step.cache_role == nullptr) step.cache_role = &graph_.cache_roles.emplace_back();
    return *step.cache_role;
  }

  void add_materialize(Tree& tree, Dyndep& dyndep) {
    CacheUnit& result = tree.result;
    Step& root = *tree.root;
    const bool is_copy = root.rule->recipe.action == "copy" && root.also_reads.empty();
    Step& materialize = is_copy ? root : graph_.steps.emplace_back(root);
    if (is_copy) {
      result.built = root.inputs[0];
    } else {
      root.output = result.built =
          fmt::format("{}built/{}{}", objects_folder_, to_hex(result.recipe),
                      result.output.ends_with(".bc") ? ".bc" : "");
    }
    materialize = {.rule = materialize_rule_,
                   .output = result.output,
                   .inputs = {result.built},
                   .arch = root.arch,
                   .label = tree.label,
                   .cuid = result.recipe,
                   .target = root.target};
    const std::string entry = result.entry_path(planner_.layout);
    role_of(materialize) = {result.options(), entry, &dyndep};
    // A lookup overwrites a part, so its step must not trust what it last left there.
    for (const std::string& part : result.parts) role_of(*makers_.at(part)).entry = entry;
    dyndep.inputs.emplace_back(result.output, result.built);
  }

  // The lookup decides whether its misses are worth precompiling for.
  void add_gate(Step& user, Dyndep& dyndep, Step& lookup) {
    const std::string& header = user.precompiled->output;
    const auto place = std::ranges::find(dyndep.precompiled, header) - dyndep.precompiled.begin();
    if (place == std::ssize(dyndep.precompiled)) {
      dyndep.precompiled.push_back(header);
      role_of(lookup).options.push_back("precompiled=" + header);
    }
    role_of(user).precompiled_gate = precompiled_gate(dyndep.path, static_cast<size_t>(place));
  }

  void add_lookup(std::span<Tree> trees) {
    const Tree& first = trees.front();
    Step lookup{.rule = lookup_rule_,
                .label = first.label,
                .target = first.root->target,
                .priority = std::numeric_limits<int>::max()};
    if (trees.size() > 1) lookup.label += fmt::format(" and {} more", trees.size() - 1);
    if (!first.order_only_deps.empty()) {
      lookup.order_only_deps = &graph_.order_only_lists.emplace_back(first.order_only_deps.begin(),
                                                                     first.order_only_deps.end());
    }
    Dyndep& dyndep = graph_.dyndeps.emplace_back();
    Hash name = 0;
    std::set<std::string> sources;
    for (Tree& tree : trees) {
      add_materialize(tree, dyndep);
      lookup.also_writes.push_back(tree.result.entry_path(planner_.layout));
      append(role_of(lookup).options, tree.result.options());
      sources.insert(tree.result.sources.begin(), tree.result.sources.end());
      name = hash_of(Strings{tree.result.output, tree.result.built}, name);
      for (const Step* user : tree.precompiled_users) {
        name = hash_of(user->precompiled->output, name);
      }
    }
    lookup.output = planner_.layout.in_state("cache-lookup/" + to_hex(name));
    lookup.inputs = Strings(sources.begin(), sources.end());
    dyndep.path = lookup.output + ".dyndep";
    role_of(lookup).options.push_back("dyndep=" + dyndep.path);
    for (const Tree& tree : trees) {
      for (Step* user : tree.precompiled_users) add_gate(*user, dyndep, lookup);
    }
    dyndep.writer = &graph_.steps.emplace_back(std::move(lookup));
  }

  Planner& planner_;
  Graph& graph_;
  const Rule* lookup_rule_;
  const Rule* materialize_rule_;
  std::string objects_folder_ = planner_.layout.in_state("obj/");
  std::unordered_map<std::string, Step*> makers_;
  std::unordered_map<std::string, std::vector<const Step*>> readers_;
  std::unordered_set<std::string> parts_;
};

}  // namespace

void plan_cache_units(Planner& planner, const Strings& through) {
  UnitPlanner(planner, through).plan();
}

}  // namespace kgen
