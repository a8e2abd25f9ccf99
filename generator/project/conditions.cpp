// Decides `if` and `unless`.
#include <fmt/format.h>

#include "generator/project/scalars.h"
#include "generator/project/scope.h"
#include "generator/project/typed_lists.h"

namespace kgen {
namespace {

// "19" and "<7" compare only as many parts as they have.
bool version_holds(const Version& version, const Value& condition, Diagnostics& diagnostics) {
  const std::string_view text = trim(condition.text);
  const std::string_view comparison = text.substr(0, text.find_first_not_of("<>=!"));
  const Strings parts = split(trim(text.substr(comparison.size())), ".");
  bool valid = !parts.empty() && parts.size() <= version.size() &&
               has(Strings{"", "=", "==", "!=", "<", "<=", ">", ">="}, comparison);
  std::strong_ordering order = std::strong_ordering::equal;
  for (size_t index = 0; valid && index < parts.size(); ++index) {
    const std::optional<long long> number = parse_integer(parts[index]);
    valid = number.has_value();
    if (valid && std::is_eq(order)) order = version.at(index) <=> *number;
  }
  if (!valid) {
    diagnostics.error(condition.where, fmt::format("'{}' is not a version test", text),
                      R"(write one such as "19", "<7" or ">=6.3", in quotes)");
  }
  if (comparison == "!=") return std::is_neq(order);
  if (std::is_eq(order)) return comparison.empty() || comparison.ends_with('=');
  return comparison.starts_with(std::is_lt(order) ? '<' : '>');
}

void check_among(const Value& condition, const Strings& values, Diagnostics& diagnostics) {
  if (has(values, condition.text)) return;
  diagnostics.error(condition.where,
                    fmt::format("'{}' is never '{}'", condition.name, condition.text),
                    choice_hint(condition.text, values, "its values are"));
}

std::optional<bool> value_holds(Scope& scope, const Value& condition) {
  Resolution& resolution = scope.resolution;
  const Project& project = resolution.project;
  Diagnostics& diagnostics = resolution.diagnostics;
  const std::string& name = condition.name;
  resolution.spend(16, condition.where);

  for (const Value* axis : scope.axes) {
    if (axis->name != name) continue;
    if (axis->text == condition.text) return true;
    const auto is_named = [&](const Value& value) {
      return value.name == name && value.text == condition.text;
    };
    if (std::ranges::none_of(scope.target.values.items, is_named)) {
      Strings values;
      for (const Value& value : scope.target.values.each("matrix")) {
        if (value.name == name) values.push_back(value.text);
      }
      check_among(condition, values, diagnostics);
    }
    return false;
  }
  if (project.list_options.contains(name) && !condition.text.empty()) {
    option_value(*resolution.options.at(name), condition.text, condition.where, diagnostics);
    return has(project.list_options.at(name), condition.text);
  }
  if (project.options.contains(name)) {
    return project.options.at(name) ==
           option_value(*resolution.options.at(name), condition.text, condition.where, diagnostics);
  }
  if (name == "arch") {
    scope.consulted_arch = true;
    if (scope.arch != nullptr) return project.arch_table->matches(condition, *scope.arch);
    project.arch_table->check_pattern(condition);
    return std::nullopt;
  }
  if (name == "variant") {
    if (!condition.text.empty()) check_among(condition, project.variants, diagnostics);
    return project.variant == condition.text;
  }
  if (name == "llvm_version") {
    return version_holds(resolution.toolchain.llvm_version, condition, diagnostics);
  }
  if (name == "hip_version") {
    return version_holds(resolution.toolchain.hip.version, condition, diagnostics);
  }

  Strings names{"arch", "variant", "llvm_version", "hip_version"};
  for (const Value* axis : scope.axes) names.push_back(axis->name);
  for (const auto& [option, value] : project.options) names.push_back(option);
  diagnostics.error(condition.name_where, fmt::format("unknown condition '{}'", name),
                    choice_hint(name, names, "declare it under 'options', or choose from"));
  return false;
}

// Every condition is looked at, so that a mistake shows whichever way the others fall.
std::optional<bool> all_hold(Scope& scope, const Block& when, Key key) {
  std::map<std::string_view, std::optional<bool>> by_name;
  for (const Value& condition : when.values.each(key)) {
    const std::optional<bool> holds = value_holds(scope, condition);
    const auto [entry, is_first] = by_name.emplace(condition.name, holds);
    if (holds == true) entry->second = true;
  }
  std::optional<bool> result = true;
  for (const auto& [name, holds] : by_name) {
    if (holds == false) return false;
    if (!holds) result = std::nullopt;
  }
  return result;
}

}  // namespace

std::optional<bool> Scope::holds(const Block& when) {
  const bool has_unless = when.values.find("unless") != nullptr;
  if (!has_unless && when.values.find("if") == nullptr) {
    resolution.diagnostics.error(when.where, "this block has no condition",
                                 "add 'if: {...}' or 'unless: {...}'");
  }
  const std::optional<bool> wanted = all_hold(*this, when, "if");
  const std::optional<bool> barred = has_unless ? all_hold(*this, when, "unless") : false;
  if (wanted == false || barred == true) return false;
  if (!wanted || !barred) return std::nullopt;
  return true;
}

bool is_list_option(const Block& option) {
  const Value* initial = option.values.find("default");
  return initial != nullptr && initial->name == list_option_mark;
}

std::string option_value(const Block& option, const std::string& text, Location where,
                         Diagnostics& diagnostics) {
  const std::string initial = option.values.text("default");
  const Strings choices = option.values.texts("choices");
  const auto refuse = [&](const std::string& value, const std::string& hint) {
    diagnostics.error(where, fmt::format("option '{}' cannot be '{}'", option.name, value), hint);
  };
  const bool is_list = is_list_option(option);
  if (!is_list && choices.empty() && parse_boolean(initial) && !parse_integer(initial)) {
    const std::optional<bool> on = parse_boolean(text);
    if (!on) refuse(text, "it is a switch: write true or false");
    return on == true ? "true" : "false";
  }
  const Strings items = is_list ? option_items(text) : Strings{text};
  for (const std::string& item : items) {
    if (!choices.empty() && !has(choices, item)) {
      refuse(item, choice_hint(item, choices, "choose from"));
    }
  }
  return join(items, ";");
}

}  // namespace kgen
