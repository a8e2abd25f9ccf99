#include "generator/report/target_steps.h"

#include <unordered_set>

namespace kgen {
namespace {

class StepCollector {
 public:
  StepCollector(const Target& target, const Graph& graph)
      : graph_(graph), makers_(makers_in(graph)) {
    for (const Artifact& artifact : graph.artifacts) {
      if (artifact.target != &target) makers_.erase(artifact.path);
    }
    for (const Artifact& artifact : graph.artifacts) {
      if (artifact.target == &target) visit(artifact.path);
    }
    for (const Step& step : graph.steps) {
      if (step.target == &target) visit(step.output);
    }
  }

  std::vector<TargetStep> steps;

 private:
  void visit(const std::string& path) {
    const auto maker = makers_.find(path);
    if (maker == makers_.end() || !seen_.insert(maker->second).second) return;
    const Step& step = *maker->second;
    for (const Strings* paths : {&step.inputs, &step.also_reads}) {
      for (const std::string& input : *paths) visit(input);
    }
    if (step.precompiled != nullptr) visit(step.precompiled->output);
    const auto own = graph_.shared_steps.find(step.output);
    steps.push_back({&step, own != graph_.shared_steps.end() ? &own->second : &step});
  }

  const Graph& graph_;
  std::unordered_map<std::string_view, const Step*> makers_;
  std::unordered_set<const Step*> seen_;
};

}  // namespace

std::vector<TargetStep> steps_of(const Target& target, const Graph& graph) {
  return StepCollector(target, graph).steps;
}

std::vector<TracedArgument> trace_command(const TargetStep& entry) {
  const Step& step = *entry.own;
  std::vector<TracedArgument> arguments;
  for (const Argument& argument : step.rule->recipe.command) {
    TracedArgument traced{.is_from_driver = argument.origin.is_driver};
    if (const Value* setting = argument.origin.setting) {
      traced = {.key = setting->key->name, .where = setting->where};
    } else if (argument.slot == Slot::target_id || argument.slot == Slot::chip) {
      traced = {.key = "archs", .where = step.arch->where};
    } else if (argument.slot == Slot::inputs && step.compilation != nullptr) {
      traced = {.key = "sources", .where = step.compilation->source->where};
    }
    for (std::string& text : command_of({.command = {argument}}, step)) {
      traced.text = std::move(text);
      arguments.push_back(traced);
    }
  }
  return arguments;
}

}  // namespace kgen
