#include "generator/graph/source_steps.h"

namespace kgen {
namespace {

struct Owner {
  size_t source = 0;
  bool is_read = false;
};

}  // namespace

bool makes_device_code(const Step& step) {
  const FileType type = step.rule->recipe.makes;
  return type == FileType::device_object || type == FileType::bitcode ||
         type == FileType::ir_text || type == FileType::code_object || type == FileType::spirv;
}

std::vector<SourceSteps> steps_by_source(const Graph& graph) {
  std::vector<SourceSteps> sources;
  std::unordered_map<std::string_view, size_t> numbers;
  std::unordered_map<std::string_view, Owner> owners;
  owners.reserve(graph.steps.size());
  const auto add = [&](const Step& step, size_t number) {
    sources[number].steps.push_back(&step);
    owners.emplace(step.output, Owner{number});
    for (const std::string& path : step.also_writes) owners.emplace(path, Owner{number});
  };
  std::vector<Owner*> read;
  for (const Step& step : graph.steps) {
    if (step.compilation != nullptr) {
      const auto [entry, is_new] = numbers.try_emplace(step.compilation->path, sources.size());
      if (is_new) sources.push_back({step.compilation->path, step.label});
      add(step, entry->second);
      continue;
    }
    if (!makes_device_code(step) && !step.rule->is<BundleSpec>() && !step.rule->is<FatBinarySpec>())
      continue;
    read.clear();
    for (const std::string& input : step.inputs) {
      const auto owner = owners.find(input);
      if (owner == owners.end() || (!read.empty() && read[0]->source != owner->second.source))
        break;
      read.push_back(&owner->second);
    }
    if (read.empty() || read.size() < step.inputs.size()) continue;
    for (Owner* owner : read) owner->is_read = true;
    add(step, read[0]->source);
  }
  for (SourceSteps& source : sources) {
    for (const Step* step : source.steps) {
      if (!owners.at(step->output).is_read) source.results.push_back(step->output);
    }
  }
  return sources;
}

}  // namespace kgen
