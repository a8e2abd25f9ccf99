// Fills in `$(variables)`.
#include <fmt/format.h>

#include <cctype>

#include "generator/project/bounds.h"
#include "generator/project/placeholders.h"
#include "generator/project/scalars.h"
#include "generator/project/scope.h"
#include "generator/project/toolchain_variables.h"
#include "generator/project/typed_lists.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

std::string camel_case(std::string_view text) {
  std::string result;
  for (std::string& word : split(text, "_-. ")) {
    word[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(word[0])));
    result += word;
  }
  return result;
}

Strings variable_names(const Scope& scope) {
  Strings names = built_in_names();
  append(names, toolchain_variables());
  for (const Value* axis : scope.axes) names.push_back(axis->name);
  for (const auto& [name, value] : scope.resolution.project.options) names.push_back(name);
  return names;
}

// The options' part in filling in one value.
struct OptionUse {
  // What a list option stands for this time.
  std::string_view list;
  std::string_view item;
  // The last option that was filled in.
  std::string filled;
};

std::string option_text(const Scope& scope, const std::string& name, Key key, OptionUse& use) {
  const Project& project = scope.resolution.project;
  use.filled = name;
  if (name == use.list) return std::string(use.item);
  const auto list = project.list_options.find(name);
  if (list == project.list_options.end()) return project.options.at(name);
  if (key == "values") return join(list->second, " ");
  throw Failure(fmt::format("the option '{}' is a list, and here it must be one value", name),
                "use it in an item of a list, and only one such option in an item");
}

std::optional<std::string> look_up(Scope& scope, const std::string& name, const Value& value,
                                   OptionUse& use) {
  const Project& project = scope.resolution.project;
  const Location where = value.where;
  for (const Value* axis : scope.axes) {
    if (axis->name == name) return axis->text;
  }
  if (project.options.contains(name)) {
    std::string text = option_text(scope, name, value.key, use);
    refuse_placeholders(scope, value.key, text);
    return text;
  }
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
  if (const std::optional<Program> part = toolchain_variable(scope.resolution.toolchain, name)) {
    if (!scope.missing.problem) scope.missing = {part->problem, where};
    return part->path;
  }
  throw Failure(fmt::format("unknown variable $({})", name),
                choice_hint(name, variable_names(scope), "write $$ for a dollar, or choose from"));
}

std::optional<std::string> substitute(Scope& scope, const Value& value, OptionUse& use) {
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
    const auto found = look_up(scope, std::string(rest.substr(2, close - 2)), value, use);
    complete = complete && found;
    if (result.size() <= bounds::value_bytes) result += found.value_or("");
    rest.remove_prefix(close + 1);
  }
  if (!complete) return std::nullopt;
  return result.append(rest);
}

bool is_list(Key key) {
  const Shape shape = key->shape;
  return shape == Shape::texts || shape == Shape::paths || shape == Shape::arguments ||
         shape == Shape::defines || shape == Shape::archs;
}

const std::pair<const std::string, Strings>* list_option_in(const Project& project,
                                                            const Value& value) {
  if (!is_list(value.key)) return nullptr;
  for (const auto& option : project.list_options) {
    if (contains(replace_all(value.text, "$$", ""), "$(" + option.first + ")")) return &option;
  }
  return nullptr;
}

std::optional<Value> fill_in(Scope& scope, const Value& value, OptionUse use) {
  Resolution& resolution = scope.resolution;
  Value result = value;
  resolution.spend(sizeof value + value.text.size(), value.where);
  if (value.text.find_first_of(placeholder_marks) != std::string::npos) {
    try {
      refuse_placeholders(scope, value.key, value.text);
      std::optional<std::string> text = substitute(scope, value, use);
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
    const bool needs_check =
        !use.filled.empty() && is_list(value.key) && value.key->shape != Shape::archs;
    if (needs_check && !check_single_item(result, use.filled, resolution.diagnostics)) {
      return std::nullopt;
    }
    if (!normalise(result, resolution.diagnostics)) return std::nullopt;
  }
  if (result.text.starts_with("~/") && (is_path(result) || value.key == "dir")) {
    resolution.diagnostics.error(value.where, "no shell reads this path, so '~' stays as it is",
                                 "write the folder out, or take it from an option");
    return std::nullopt;
  }
  if (is_path(result)) {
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

}  // namespace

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

void Resolution::spend(size_t bytes, Location where) {
  spent_bytes += bytes;
  if (spent_bytes <= bounds::expanded_bytes) return;
  diagnostics.fatal(where,
                    fmt::format("the project's settings expand past the limit of {} MiB",
                                bounds::expanded_bytes >> 20U),
                    "shrink the matrix, or split the project");
}

std::optional<Value> Scope::expand(const Value& value) { return fill_in(*this, value, {}); }

std::vector<Value> Scope::expand_items(const Value& value) {
  std::vector<Value> values;
  bool is_complete = true;
  const auto add = [&](OptionUse use) {
    std::optional<Value> filled = fill_in(*this, value, std::move(use));
    is_complete = is_complete && filled;
    if (!filled) return;
    if (value.key->shape != Shape::archs) return values.push_back(std::move(*filled));
    for (std::string& word : arch_words(filled->text)) {
      values.emplace_back(*filled).text = std::move(word);
    }
  };
  const auto* list = list_option_in(resolution.project, value);
  if (list == nullptr) {
    add({});
  } else {
    for (const std::string& item : list->second) add({list->first, item});
  }
  if (is_complete && values.empty() && (value.key == "only_archs" || value.key == "archs")) {
    report_no_archs(value.key, value.where, resolution.diagnostics);
  }
  return values;
}

}  // namespace kgen
