// Fills in `$(variables)`.
#include <fmt/format.h>

#include <cctype>

#include "generator/project/bounds.h"
#include "generator/project/scalars.h"
#include "generator/project/scope.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

constexpr std::string_view placeholder_marks = "${@%<";

std::string camel_case(std::string_view text) {
  std::string result;
  for (std::string& word : split(text, "_-. ")) {
    word[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(word[0])));
    result += word;
  }
  return result;
}

const Strings& built_in_names() {
  static const Strings names{"name", "Name",      "stem",       "Stem",      "target_id", "chip",
                             "arch", "arch_name", "source_dir", "build_dir", "variant",   "dir"};
  return names;
}

Strings variable_names(const Scope& scope) {
  Strings names = built_in_names();
  for (const Value* axis : scope.axes) names.push_back(axis->name);
  for (const auto& [name, value] : scope.resolution.project.options) names.push_back(name);
  return names;
}

std::optional<std::string> look_up(Scope& scope, const std::string& name, Location where) {
  const Project& project = scope.resolution.project;
  for (const Value* axis : scope.axes) {
    if (axis->name == name) return axis->text;
  }
  if (project.options.contains(name)) return project.options.at(name);
  if (name == "arch" || name == "chip" || name == "target_id" || name == "arch_name") {
    scope.consulted_arch = true;
    const Arch* arch = scope.arch;
    if (arch == nullptr) return std::nullopt;
    if (name == "arch") return arch->file_name;
    if (name == "chip") return arch->id.chip;
    return name == "target_id" ? arch->text : arch->alias;
  }
  if (name == "source_dir") return std::string(scope.resolution.description.folder_of(where));
  if (name == "build_dir") return project.build_dir;
  if (name == "variant") return project.variant;
  if ((name == "name" || name == "Name") && !scope.name.empty()) {
    return name == "name" ? scope.name : camel_case(scope.name);
  }
  if (name == "stem" || name == "Stem" || name == "dir") {
    const std::string stem(stem_of(scope.source));
    if (!stem.empty() && name != "dir") return name == "stem" ? stem : camel_case(stem);
    if (!stem.empty()) return relative_path(parent_of(scope.source), project.source_dir);
    throw Failure(fmt::format("$({}) has no value here", name),
                  "it stands in a compile setting, or in the output of a 'per_source' target");
  }
  throw Failure(fmt::format("unknown variable $({})", name),
                choice_hint(name, variable_names(scope), "write $$ for a dollar, or choose from"));
}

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

void refuse_placeholders(const Scope& scope, const Value& value) {
  const std::string_view text = value.text;
  for (size_t at = 0; (at = text.find_first_of(placeholder_marks, at)) < text.size(); ++at) {
    if (text.substr(at).starts_with("$$")) {
      at += text.substr(at).starts_with("$${") ? 2U : 1U;
    } else {
      refuse_placeholder(scope, value.key, text.substr(at));
    }
  }
}

std::optional<std::string> substitute(Scope& scope, const Value& value) {
  std::string result;
  std::string_view rest = value.text;
  bool complete = true;
  for (size_t dollar = 0; (dollar = rest.find('$')) != std::string_view::npos;) {
    result += rest.substr(0, dollar);
    rest.remove_prefix(dollar);
    if (!rest.starts_with("$(")) {
      result += '$';
      rest.remove_prefix(rest.starts_with("$$") ? 2 : 1);
      continue;
    }
    const size_t close = rest.find(')');
    if (close == std::string_view::npos) {
      throw Failure("'$(' is never closed", "write $$ for a dollar");
    }
    const auto found = look_up(scope, std::string(rest.substr(2, close - 2)), value.where);
    complete = complete && found;
    if (result.size() <= bounds::value_bytes) result += found.value_or("");
    rest.remove_prefix(close + 1);
  }
  if (!complete) return std::nullopt;
  return result.append(rest);
}

void note_outer_path(Project& project, const std::string& path, bool is_fixed) {
  if (is_inside(path, project.source_dir) || is_inside(path, project.build_dir)) return;
  if (is_fixed) {
    const size_t wildcard = path.find_first_of("*?[");
    return append_new(project.fixed_paths, wildcard == std::string::npos
                                               ? path
                                               : std::string(parent_of(path.substr(0, wildcard))));
  }
  size_t levels = 0;
  for (std::string_view folder = project.source_dir; !is_inside(path, folder);
       folder = parent_of(folder)) {
    ++levels;
  }
  project.outer_levels = std::max(project.outer_levels, levels);
}

}  // namespace

void Resolution::spend(size_t bytes, Location where) {
  spent_bytes += bytes;
  if (spent_bytes <= bounds::expanded_bytes) return;
  diagnostics.fatal(where,
                    fmt::format("the project's settings expand past the limit of {} MiB",
                                bounds::expanded_bytes >> 20U),
                    "shrink the matrix, or split the project");
}

std::optional<Value> Scope::expand(const Value& value) {
  Value result = value;
  resolution.spend(sizeof value + value.text.size(), value.where);
  if (value.text.find_first_of(placeholder_marks) != std::string::npos) {
    try {
      refuse_placeholders(*this, value);
      std::optional<std::string> text = substitute(*this, value);
      if (!text) return std::nullopt;
      result.text = std::move(*text);
    } catch (const Failure& failure) {
      resolution.diagnostics.error(value.where, failure.what(), failure.hint);
      return std::nullopt;
    }
    // An option that is empty by default adds no flag.
    if (result.text.empty() && value.key->shape == Shape::arguments && value.key != "run") {
      return std::nullopt;
    }
    if (!normalise(result, resolution.diagnostics)) return std::nullopt;
  }
  if (result.text.starts_with("~/") && (value.key->shape == Shape::paths || value.key == "dir")) {
    resolution.diagnostics.error(value.where, "no shell reads this path, so '~' stays as it is",
                                 "write the folder out, or take it from an option");
    return std::nullopt;
  }
  if (value.key->shape == Shape::paths) {
    const bool is_fixed = result.text.starts_with('/') && !value.text.starts_with("$(source_dir)");
    const std::string_view folder = resolution.description.folder_of(value.where);
    std::string absolute = absolute_path(join_path(folder, result.text));
    if (resolution.project.verbatim) {
      resolution.project.spellings.note(absolute, value.where, folder, result.text);
    } else {
      note_outer_path(resolution.project, absolute, is_fixed);
    }
    result.text = std::move(absolute);
  }
  resolution.spend(result.text.size() - std::min(result.text.size(), value.text.size()),
                   value.where);
  return result;
}

}  // namespace kgen
