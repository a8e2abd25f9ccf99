#include "generator/graph/graph.h"

namespace kgen {

const CacheRole& cache_role_of(const Step& step) {
  static const CacheRole none;
  return step.cache_role != nullptr ? *step.cache_role : none;
}

Strings command_of(const Recipe& recipe, const Step& step) {
  Strings command;
  for (const Argument& argument : recipe.command) {
    switch (argument.slot) {
      case Slot::none:
      case Slot::form:
        command.push_back(argument.text);
        break;
      case Slot::inputs:
        for (const std::string& input : step.inputs) command.push_back(argument.text + input);
        break;
      case Slot::output:
        command.push_back(argument.text + step.output);
        break;
      case Slot::target_id:
        command.push_back(argument.text + step.arch->text);
        break;
      case Slot::chip:
        command.push_back(argument.text + step.arch->id.chip);
        break;
      case Slot::cuid:
        command.push_back(argument.text + to_hex(step.cuid));
    }
  }
  return command;
}

std::unordered_map<std::string_view, const Step*> makers_in(const Graph& graph) {
  std::unordered_map<std::string_view, const Step*> makers;
  for (const Step& step : graph.steps) {
    makers.emplace(step.output, &step);
    for (const std::string& path : step.also_writes) makers.emplace(path, &step);
  }
  return makers;
}

void append_subject(std::string& text, const Step& step) {
  if (step.rule->is_host_pass) text += "host ";
  if (step.arch != nullptr) text.append(step.arch->text).append(" ");
  text += step.label;
}

std::string step_name(const Step& step) {
  std::string name(step.rule->recipe.title);
  append_subject(name.append(" "), step);
  return name;
}

std::string precompiled_gate(const std::string& dyndep, size_t number) {
  return dyndep + "." + std::to_string(number);
}

}  // namespace kgen
