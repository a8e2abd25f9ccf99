// A result is a tree of steps whose inner files nothing else needs. Its output comes from a
// MATERIALIZE step, which needs the tree only once a LOOKUP step has found no entry in the cache.
#include "generator/cache/plan_units.h"

#include <fmt/format.h>

#include <unordered_set>

#include "generator/cache/cache_unit.h"
#include "generator/graph/step_traits.h"
#include "generator/ninja/dyndep.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

// They share the start of a process and the check of the system's headers.
constexpr size_t units_per_lookup = 8;

bool can_join_unit(const Step& step) {
  const StepTraits& traits = step.rule->traits;
  // A dyndep file has no way to spell a `|`.
  return (traits.is_pure || traits.is_cacheable) && !contains(step.output, "|");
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
  UnitPlanner(GraphBuilder& builder, const Execution& access)
      : builder_(builder), graph_(builder.graph), access_(access) {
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
                                    to_hex(release_of(recipe, builder_.toolchain))},
                            result.recipe);
    // Debug information shows whether a header was precompiled, so a lookup has no say in that.
    if (step.precompiled != nullptr && !step.compilation->options.debug)
      tree.precompiled_users.push_back(&step);
    if (step.compilation != nullptr) {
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

  // The spec's fields differ from step to step, and so are in each one's role.
  const Rule* rule_for(std::string_view action, Recipe recipe) {
    Rule rule{.action = action, .recipe = std::move(recipe), .execution = access_};
    return builder_.add_rule(std::move(rule));
  }

  CacheRole& role_of(Step& step) {
    if (step.cache_role == nullptr) step.cache_role = &graph_.cache_roles.emplace_back();
    return *step.cache_role;
  }

  void add_materialize(Tree& tree, Dyndep& dyndep) {
    CacheUnit& result = tree.result;
    Step& root = *tree.root;
    const bool is_copy = root.rule->is<CopySpec>() && root.also_reads.empty();
    Step& materialize = is_copy ? root : graph_.steps.emplace_back(root);
    if (is_copy) {
      result.built = root.inputs[0];
    } else {
      root.output = result.built = objects_folder_ + "built/" + to_hex(result.recipe);
    }
    // In place of a command, --join compares the hash of the unit's steps.
    const Recipe recipe{
        .title = "MATERIALIZE", .makes = root.rule->recipe.makes, .command = {{"", Slot::cuid}}};
    materialize = {.rule = rule_for(MaterializeSpec::action, recipe),
                   .output = result.output,
                   .inputs = {result.built},
                   .arch = root.arch,
                   .label = tree.label,
                   .cuid = result.recipe,
                   .target = root.target};
    const std::string entry = result.entry_path(builder_.layout);
    role_of(materialize) = {write_fields(MaterializeSpec{result}), entry, &dyndep};
    // A lookup overwrites a part, so its step must not trust what it last left there.
    for (const std::string& part : result.parts) role_of(*makers_.at(part)).entry = entry;
    dyndep.inputs.emplace_back(result.output, result.built);
  }

  // The lookup decides whether its misses are worth precompiling for.
  void add_gate(Step& user, Dyndep& dyndep) {
    const std::string& header = user.precompiled->output;
    const auto place = std::ranges::find(dyndep.precompiled, header) - dyndep.precompiled.begin();
    if (place == std::ssize(dyndep.precompiled)) {
      dyndep.precompiled.push_back(header);
    }
    role_of(user).precompiled_gate = precompiled_gate(dyndep.path, static_cast<size_t>(place));
  }

  // `ninja -n` reads it without running the step that writes it.
  void add_initial_file(const Dyndep& dyndep) {
    std::vector<ninja::LateInput> inputs = dyndep.inputs;
    for (size_t number = 0; number < dyndep.precompiled.size(); ++number)
      inputs.emplace_back(precompiled_gate(dyndep.path, number), "");
    graph_.initial_files[dyndep.path] = ninja::dyndep_text(inputs);
  }

  void add_lookup(std::span<Tree> trees) {
    const Tree& first = trees.front();
    Step lookup{.rule = rule_for(CacheLookupSpec::action, {.title = "LOOKUP"}),
                .label = first.label,
                .target = first.root->target,
                .priority = std::numeric_limits<int>::max()};
    if (trees.size() > 1) lookup.label += fmt::format(" and {} more", trees.size() - 1);
    if (!first.order_only_deps.empty()) {
      lookup.order_only_deps = &graph_.order_only_lists.emplace_back(first.order_only_deps.begin(),
                                                                     first.order_only_deps.end());
    }
    Dyndep& dyndep = graph_.dyndeps.emplace_back();
    CacheLookupSpec spec;
    Hash name = 0;
    std::set<std::string> sources;
    for (Tree& tree : trees) {
      add_materialize(tree, dyndep);
      lookup.also_writes.push_back(tree.result.entry_path(builder_.layout));
      spec.units.push_back(tree.result);
      sources.insert(tree.result.sources.begin(), tree.result.sources.end());
      name = hash_of(Strings{tree.result.output, tree.result.built}, name);
      for (const Step* user : tree.precompiled_users) {
        name = hash_of(user->precompiled->output, name);
      }
    }
    lookup.output = builder_.layout.in_state(state::cache_lookups, to_hex(name));
    lookup.inputs = Strings(sources.begin(), sources.end());
    dyndep.path = lookup.output + ".dyndep";

    for (const Tree& tree : trees) {
      for (Step* user : tree.precompiled_users) add_gate(*user, dyndep);
    }
    spec.dyndep = dyndep.path;
    spec.precompiled = dyndep.precompiled;
    role_of(lookup).spec = write_fields(std::move(spec));
    add_initial_file(dyndep);
    dyndep.writer = &graph_.steps.emplace_back(std::move(lookup));
  }

  GraphBuilder& builder_;
  Graph& graph_;
  const Execution& access_;
  std::string objects_folder_ = builder_.layout.in_state(state::objects);
  std::unordered_map<std::string, Step*> makers_;
  std::unordered_map<std::string, std::vector<const Step*>> readers_;
  std::unordered_set<std::string> parts_;
};

}  // namespace

void plan_cache_units(GraphBuilder& builder, const Execution& access) {
  UnitPlanner(builder, access).plan();
}

}  // namespace kgen
