#include "generator/report/target_steps.h"

namespace kgen {
namespace {

class StepCollector {
 public:
  StepCollector(const Target& target, const Graph& graph) : target_(target) {
    for (const Step& step : graph.steps) {
      makers_[step.output] = &step;
      for (const std::string& path : step.also_writes) makers_[path] = &step;
    }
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
  // A shared step points to the source entry of the first target that asked for it.
  const Source* own_source(const Step& step) const {
    const Source* first = step.compilation->source;
    const Content* content = target_.content_for(step.arch);
    if (step.target == &target_ || content == nullptr) return first;
    const Source* own = first;
    for (const Source& source : content->sources) {
      if (source.path != first->path) continue;
      if (own == first || source.settings->texts("defines") == first->settings->texts("defines")) {
        own = &source;
      }
    }
    return own;
  }

  // `user` is the compile that a precompiled header is for.
  TargetStep visit(const std::string& path, const TargetStep* user = nullptr) {
    const auto maker = makers_.find(path);
    if (maker == makers_.end()) return {};
    const Step& step = *maker->second;
    const auto [known, is_new] = seen_.try_emplace(&step);
    if (!is_new) return known->second;

    TargetStep entry = user != nullptr ? *user : TargetStep();
    for (const std::string& input : step.inputs) {
      const TargetStep before = visit(input, user);
      if (step.inputs.size() == 1 && user == nullptr) entry = before;
    }
    for (const std::string& input : step.also_reads) visit(input);
    if (step.compilation != nullptr) entry = {&step, own_source(step), step.compilation};
    if (step.precompiled != nullptr) visit(step.precompiled->output, &entry);
    entry.step = &step;
    return seen_[&step] = steps.emplace_back(entry);
  }

  const Target& target_;
  std::unordered_map<std::string_view, const Step*> makers_;
  std::unordered_map<const Step*, TargetStep> seen_;
};

}  // namespace

std::vector<TargetStep> steps_of(const Target& target, const Graph& graph) {
  return StepCollector(target, graph).steps;
}

}  // namespace kgen
