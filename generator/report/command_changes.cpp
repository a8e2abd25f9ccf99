#include "generator/report/command_changes.h"

#include <fmt/format.h>

#include "generator/report/wording.h"

namespace kgen {
namespace {

std::string with_origin(const Argument& argument) {
  const Value* setting = argument.origin.setting;
  if (setting == nullptr) return argument.text;
  const std::string place = setting->where.text();
  return fmt::format("{} ('{}'{}{})", argument.text, setting->key->name,
                     place.empty() ? "" : " at ", place);
}

// Removes one such item, and returns whether there was one.
bool take(Strings& items, const std::string& item) {
  const auto found = std::ranges::find(items, item);
  if (found == items.end()) return false;
  items.erase(found);
  return true;
}

// "" when they are equal.
std::string changed_settings(const Rule& rule, const Generation::Command& then) {
  Strings now;
  Strings added;
  Strings gone = then.arguments;
  for (const Argument& argument : rule.recipe.command) {
    if (!is_setting(argument)) continue;
    now.push_back(argument.text);
    if (!take(gone, argument.text)) added.push_back(with_origin(argument));
  }
  // The action's own fields mostly follow from the arguments.
  if (now == then.arguments) {
    if (rule.spec == then.spec) return {};
    gone = then.spec;
    std::ranges::copy_if(rule.spec, std::back_inserter(added),
                         [&](const std::string& field) { return !take(gone, field); });
  }
  constexpr size_t most = 6;
  if (added.empty() && gone.empty()) return "the order of the flags changed";
  if (added.size() == 1 && added[0].starts_with("--targets=")) return "the architectures changed";
  if (added.empty()) return "a setting changed: no more " + first_few(gone, most);
  return fmt::format("a setting changed: {}{}", first_few(added, most),
                     gone.empty() ? " is new" : " in place of " + first_few(gone, most));
}

}  // namespace

Strings CommandChanges::changed_tools(const Rule& rule, const Generation& then) const {
  Strings causes;
  for (const std::string& name : tools_of(rule)) {
    const Generation::ToolState& now = tools_.at(name);
    const auto before = then.tools.find(name);
    if (before == then.tools.end() || before->second == now) continue;
    causes.push_back(
        before->second.path != now.path
            ? fmt::format("{} changed: {} in place of {}", name, now.path, before->second.path)
            : fmt::format("{} changed{}{}", name, now.path.empty() ? "" : ": ", now.path));
    // Another compiler brings other libraries and folders.
    break;
  }
  return causes;
}

CommandChanges::Changes CommandChanges::of(const Step& step) const {
  for (const Generation& then : earlier_) {
    const auto [first, last] =
        std::ranges::equal_range(then.steps, step_key(step), {}, &Generation::PlannedStep::key);
    if (first == last) continue;
    if (Strings tools = changed_tools(*step.rule, then); !tools.empty()) return {std::move(tools)};
    // Of several steps with one name, the nearest is this one.
    std::optional<std::string> nearest;
    bool has_other_inputs = true;
    for (auto entry = first; entry != last; ++entry) {
      std::string change = changed_settings(*step.rule, then.commands[entry->command]);
      if (!nearest || change.size() < nearest->size()) nearest = std::move(change);
      has_other_inputs = has_other_inputs && entry->inputs != hash_of_inputs(step);
    }
    if (!nearest->empty()) return {{std::move(*nearest)}};
    if (has_other_inputs) return {.has_other_inputs = true};
  }
  return {};
}

}  // namespace kgen
