#include "generator/project/placeholders.h"

#include <fmt/format.h>

#include "rules/base/failure.h"

namespace kgen {
namespace {

bool is_variable(const Scope& scope, const std::string& name) {
  return has(built_in_names(), name) || scope.resolution.project.options.contains(name) ||
         std::ranges::find(scope.axes, name, &Value::name) != scope.axes.end();
}

// Refuses `text` when it starts with another tool's placeholder, which would end up in a file name.
void refuse_placeholder(const Scope& scope, Key key, std::string_view text) {
  struct Spelling {
    std::string_view open;
    std::string_view close;
  };
  constexpr auto spellings = std::to_array<Spelling>(
      {{"${", "}"}, {"$", ""}, {"{", "}"}, {"@", "@"}, {"%", "%"}, {"<", ">"}});
  const auto* spelling = std::ranges::find_if(
      spellings, [&](const Spelling& other) { return text.starts_with(other.open); });
  const std::string_view rest = text.substr(spelling->open.size());
  const std::string name(rest.begin(), std::ranges::find_if_not(rest, is_word_letter));
  if (name.empty() || !rest.substr(name.size()).starts_with(spelling->close)) return;

  const bool is_braced = spelling->open == "${";
  const bool is_code = key->shape == Shape::arguments || key->shape == Shape::defines;
  const bool is_path =
      key->shape == Shape::paths || key == "output" || key == "outputs" || key == "dir";
  const std::string message = fmt::format("'{}{}{}' is not how kgen writes a variable",
                                          spelling->open, name, spelling->close);
  if ((is_braced || !is_code) && is_variable(scope, name)) {
    throw Failure(message, fmt::format("write $({}), or $$ for a dollar", name));
  }
  if (is_braced && is_path) {
    throw Failure(message,
                  fmt::format("kgen reads no environment: declare an option and write $({}), or "
                              "write $$ for a dollar",
                              name));
  }
}

}  // namespace

const Strings& built_in_names() {
  static const Strings names{"name", "Name",      "stem",       "Stem",      "target_id", "chip",
                             "arch", "arch_name", "source_dir", "build_dir", "variant",   "dir"};
  return names;
}

void refuse_placeholders(const Scope& scope, Key key, std::string_view text) {
  for (size_t at = 0; (at = text.find_first_of(placeholder_marks, at)) < text.size(); ++at) {
    if (text.substr(at).starts_with("$$")) {
      at += text.substr(at).starts_with("$${") ? 2U : 1U;
    } else {
      refuse_placeholder(scope, key, text.substr(at));
    }
  }
}

}  // namespace kgen
