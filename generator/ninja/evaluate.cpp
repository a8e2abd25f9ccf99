#include "generator/ninja/evaluate.h"

#include <fmt/format.h>

#include "rules/base/failure.h"

namespace kgen::ninja {
namespace {

constexpr int deepest_variable = 64;

void expand(std::string_view raw, std::string& text, const auto& append_variable) {
  for (size_t dollar = 0; (dollar = raw.find('$')) < raw.size() - 1 && !raw.empty();) {
    text += raw.substr(0, dollar);
    raw.remove_prefix(dollar + 1);
    size_t size = 1;
    if (raw[0] == '\n' || raw[0] == '\r') {
      size = raw.find_first_not_of(' ', raw.find('\n') + 1);
    } else if (raw[0] == '{') {
      size = std::min(raw.find('}'), raw.size()) + 1;
      append_variable(raw.substr(1, size - 2));
    } else if (is_variable_letter(raw[0])) {
      while (size < raw.size() && is_variable_letter(raw[size])) ++size;
      append_variable(raw.substr(0, size));
    } else {
      text += raw[0] == '^' ? '\n' : raw[0];
    }
    raw.remove_prefix(std::min(size, raw.size()));
  }
  text += raw;
}

std::string_view value_in(const Scope* scope, std::string_view name) {
  for (; scope != nullptr; scope = scope->parent) {
    const auto found = scope->variables.find(name);
    if (found != scope->variables.end()) return found->second;
  }
  return {};
}

const std::string* binding_of(const Edge& edge, std::string_view name) {
  for (const auto& [key, value] : edge.bindings) {
    if (key == name) return &value;
  }
  return nullptr;
}

void append_paths(std::string& text, const Strings& paths, char separator, bool for_shell) {
  const auto is_safe = [](char letter) {
    return is_variable_letter(letter) || letter == '/' || letter == '.' || letter == '+';
  };
  for (const std::string& path : paths) {
    if (&path != paths.data()) text += separator;
    const bool is_bare = !for_shell || std::ranges::all_of(path, is_safe);
    text += is_bare ? path : "'" + replace_all(path, "'", "'\\''") + "'";
  }
}

void append_value(std::string& text, const Edge& edge, std::string_view name, bool for_shell,
                  int depth) {
  if (name == "in" || name == "in_newline" || name == "out") {
    return append_paths(text, name == "out" ? edge.outputs : edge.inputs,
                        name == "in_newline" ? '\n' : ' ', for_shell);
  }
  if (const std::string* own = binding_of(edge, name)) return void(text += *own);
  // Ninja gives an edge without variables no scope, and so the file's win over the rule's.
  const bool file_wins = edge.bindings.empty() && edge.scope->variables.contains(name);
  if (file_wins || edge.rule == nullptr || !edge.rule->contains(name)) {
    return void(text += value_in(edge.scope, name));
  }
  if (depth == deepest_variable) {
    throw Failure(fmt::format("a rule's variable '{}' refers to itself", name),
                  "see whether Ninja itself can read this build");
  }
  expand(edge.rule->at(name), text,
         [&](std::string_view inner) { append_value(text, edge, inner, for_shell, depth + 1); });
}

}  // namespace

std::string evaluate(std::string_view raw, const Scope& scope) {
  std::string text;
  expand(raw, text, [&](std::string_view name) { text += value_in(&scope, name); });
  return text;
}

std::string evaluate_path(std::string_view raw, const Edge& edge) {
  std::string text;
  expand(raw, text, [&](std::string_view name) {
    const std::string* own = binding_of(edge, name);
    text += own != nullptr ? *own : value_in(edge.scope, name);
  });
  return text;
}

std::string Edge::value(std::string_view name) const {
  std::string text;
  append_value(text, *this, name, name == "command" || name == "rspfile_content", 0);
  return text;
}

}  // namespace kgen::ninja
