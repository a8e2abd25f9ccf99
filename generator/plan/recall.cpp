// A result is a tree of steps whose inner files nothing else needs. Its output comes from a DELIVER
// step, which needs the tree only once a RECALL step has found no entry in the cache.
#include "generator/plan/recall.h"

#include <fmt/format.h>

#include "generator/pch/facts.h"
#include "generator/plan/sendable.h"
#include "generator/state/kept_result.h"
#include "rules/system/paths.h"

namespace kgen {
namespace {

// They share the start of a process and the check of the system's headers.
constexpr size_t results_per_recall = 8;

bool can_be_recalled(const Step& step) {
  const Recipe& recipe = step.rule->recipe;
  const bool only_transforms = has(
      Strings{"copy", "section", "fat-binary", "anchor-kernels", "keep-uncalled"}, recipe.action);
  // A dyndep file has no way to spell a `|`.
  return (only_transforms || has_known_inputs(recipe)) && !contains(step.output, "|");
}

struct Tree {
  Step* root = nullptr;
  KeptResult result;
  // The source that it compiles, or its target if there are several.
  std::string label;
  // The outputs of other steps among its sources, and the generated files that it may include.
  std::set<std::string> made_sources;
  std::set<std::string> waits;
  std::vector<Step*> precompiled_users;
};

class RecallPlanner {
 public:
  RecallPlanner(Planner& planner, const Strings& through)
      : planner_(planner),
        graph_(planner.graph),
        recall_(planner.rule({.action = "recall", .title = "RECALL", .options = through})),
        // In place of a command, --join compares the hash of the result's steps.
        deliver_(planner.rule({.action = "deliver",
                               .title = "DELIVER",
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
      if (!can_be_recalled(step) || is_inner(step)) continue;
      Tree tree{.root = &step, .result = {.output = step.output}};
      grow(tree, step);
      // Without a compile, there is little to gain.
      if (!tree.label.empty()) groups[{tree.made_sources, tree.waits}].push_back(std::move(tree));
    }
    for (auto& [prerequisites, trees] : groups) {
      for (size_t first = 0; first < trees.size(); first += results_per_recall) {
        add_recall(
            std::span(trees).subspan(first, std::min(results_per_recall, trees.size() - first)));
      }
    }
  }

 private:
  bool is_inner(const Step& step) const {
    const auto readers = readers_.find(step.output);
    return step.output.starts_with(objects_folder_) && can_be_recalled(step) &&
           readers != readers_.end() && readers->second.size() == 1 &&
           can_be_recalled(*readers->second[0]);
  }

  void grow(Tree& tree, Step& step) {
    const Recipe& recipe = step.rule->recipe;
    KeptResult& result = tree.result;
    result.recipe = hash_of(command_of(recipe, step), result.recipe + step.rule->hash);
    result.recipe = hash_of(Strings{step.arch != nullptr ? step.arch->text : "",
                                    release_option(recipe, planner_.toolchain)},
                            result.recipe);
    if (step.precompiled != nullptr) tree.precompiled_users.push_back(&step);
    if (is_compile(recipe)) {
      tree.label = tree.label.empty() || tree.label == step.label ? step.label : tree.root->label;
    }
    if (step.waits != nullptr) tree.waits.insert(step.waits->begin(), step.waits->end());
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

  RecallRole& role_of(Step& step) {
    if (step.recall == nullptr) step.recall = &graph_.recall_roles.emplace_back();
    return *step.recall;
  }

  void add_delivery(Tree& tree, Dyndep& dyndep) {
    KeptResult& result = tree.result;
    Step& root = *tree.root;
    const bool is_copy = root.rule->recipe.action == "copy" && root.also_reads.empty();
    Step& delivery = is_copy ? root : graph_.steps.emplace_back(root);
    if (is_copy) {
      result.built = root.inputs[0];
    } else {
      root.output = result.built =
          fmt::format("{}built/{}{}", objects_folder_, to_hex(result.recipe),
                      result.output.ends_with(".bc") ? ".bc" : "");
    }
    delivery = {.rule = deliver_,
                .output = result.output,
                .inputs = {result.built},
                .arch = root.arch,
                .label = tree.label,
                .cuid = result.recipe,
                .target = root.target};
    const std::string entry = result.entry_path(planner_.layout);
    role_of(delivery) = {result.options(), entry, &dyndep};
    // A recall overwrites a part, so its step must not trust what it last left there.
    for (const std::string& part : result.parts) role_of(*makers_.at(part)).entry = entry;
    dyndep.inputs.emplace_back(result.output, result.built);
  }

  // The recall decides whether its misses are worth precompiling for.
  void add_gate(Step& user, Dyndep& dyndep, Step& recall) {
    const std::string& header = user.precompiled->output;
    const auto place = std::ranges::find(dyndep.precompiled, header) - dyndep.precompiled.begin();
    if (place == std::ssize(dyndep.precompiled)) {
      dyndep.precompiled.push_back(header);
      role_of(recall).options.push_back("precompiled=" + header);
    }
    role_of(user).precompiled_gate = precompiled_gate(dyndep.path, static_cast<size_t>(place));
  }

  void add_recall(std::span<Tree> trees) {
    const Tree& first = trees.front();
    Step recall{.rule = recall_,
                .label = first.label,
                .target = first.root->target,
                .urgency = std::numeric_limits<int>::max()};
    if (trees.size() > 1) recall.label += fmt::format(" and {} more", trees.size() - 1);
    if (!first.waits.empty()) {
      recall.waits = &graph_.wait_lists.emplace_back(first.waits.begin(), first.waits.end());
    }
    Dyndep& dyndep = graph_.dyndeps.emplace_back();
    Hash name = 0;
    std::set<std::string> sources;
    for (Tree& tree : trees) {
      add_delivery(tree, dyndep);
      recall.also_writes.push_back(tree.result.entry_path(planner_.layout));
      append(role_of(recall).options, tree.result.options());
      sources.insert(tree.result.sources.begin(), tree.result.sources.end());
      name = hash_of(Strings{tree.result.output, tree.result.built}, name);
      for (const Step* user : tree.precompiled_users) {
        name = hash_of(user->precompiled->output, name);
      }
    }
    recall.output = planner_.layout.in_state("recall/" + to_hex(name));
    recall.inputs = Strings(sources.begin(), sources.end());
    dyndep.path = recall.output + ".dyndep";
    role_of(recall).options.push_back("dyndep=" + dyndep.path);
    for (const Tree& tree : trees) {
      for (Step* user : tree.precompiled_users) add_gate(*user, dyndep, recall);
    }
    dyndep.writer = &graph_.steps.emplace_back(std::move(recall));
  }

  Planner& planner_;
  Graph& graph_;
  const Rule* recall_;
  const Rule* deliver_;
  std::string objects_folder_ = planner_.layout.in_state("obj/");
  std::unordered_map<std::string, Step*> makers_;
  std::unordered_map<std::string, std::vector<const Step*>> readers_;
  std::unordered_set<std::string> parts_;
};

}  // namespace

void plan_recall(Planner& planner, const Strings& through) {
  RecallPlanner(planner, through).plan();
}

}  // namespace kgen
