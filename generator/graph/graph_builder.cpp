#include "generator/graph/graph_builder.h"

#include "rules/base/paths.h"
#include "rules/base/process.h"

namespace kgen {

const Rule* GraphBuilder::add_rule(Rule rule, bool is_private) {
  rule.hash = hash_of(rule.spec, hash_of(rule.action, rule.recipe.hash()));
  rule.number = graph.rules.size();
  const auto add = [&] {
    rule.traits.complete(rule.recipe);
    return &graph.rules.emplace_back(std::move(rule));
  };
  if (is_private) return add();
  const Rule*& known = rules_[rule.hash];
  if (known == nullptr) known = add();
  return known;
}

std::string GraphBuilder::constant_file(std::string_view name, std::string_view content) {
  return graph.files.emplace(layout.in_state(state::files, name), content).first->first;
}

std::optional<std::string> GraphBuilder::find_in_path(const std::string& name) {
  if (contains(name, "/")) return find_program(name);
  graph.searched_path = true;
  for (const std::string& folder : split(program_path_, ":")) {
    if (auto path = find_program(join_path(folder, name))) return path;
  }
  return std::nullopt;
}

}  // namespace kgen
