// Turns a description and the command line's choices into a project.
#include <fmt/format.h>

#include <unordered_map>

#include "generator/project/bounds.h"
#include "generator/project/content.h"
#include "generator/project/dependencies.h"
#include "generator/project/key_checks.h"
#include "generator/project/kind_outputs.h"
#include "generator/project/matrix.h"
#include "generator/project/outputs.h"
#include "generator/project/scalars.h"
#include "generator/project/typed_lists.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

void report_twice(std::string_view what, const std::string& name, Location where, Location first,
                  Diagnostics& diagnostics) {
  const bool is_matrix = where == first;
  diagnostics.add(
      {.where = where,
       .message = fmt::format("{} '{}' is declared twice", what, name),
       .hint = is_matrix ? "put each axis in the name, as in 'gemm_$(T)'" : "rename one of them",
       .related = is_matrix ? Location() : first,
       .related_message = is_matrix ? "" : "the first is here"});
}

void resolve_options(Resolution& resolution, const Strings& assignments) {
  Diagnostics& diagnostics = resolution.diagnostics;
  Strings names;
  for (const ProjectFile& file : resolution.description.files()) {
    for (const Block& option : file.block.each("options")) {
      const auto [first, is_new] = resolution.options.emplace(option.name, &option);
      if (!is_new) {
        report_twice("option", option.name, option.where, first->second->where, diagnostics);
      }
      if (option.values.find("default") == nullptr) {
        diagnostics.error(option.where, fmt::format("option '{}' has no default", option.name),
                          "add 'default: VALUE'");
      }
      resolution.project.options[option.name] =
          option_value(option, option.values.text("default"), option.where, diagnostics);
      names.push_back(option.name);
    }
  }
  for (const std::string& assignment : assignments) {
    const size_t equals = assignment.find('=');
    const std::string name = assignment.substr(0, equals);
    const auto option = resolution.options.find(name);
    if (option == resolution.options.end()) {
      diagnostics.error({}, fmt::format("-D {}: the project declares no such option", name),
                        choice_hint(name, names, "its options are"));
      continue;
    }
    resolution.project.options[name] = option_value(*option->second, assignment.substr(equals + 1),
                                                    option->second->where, diagnostics);
  }
  for (const auto& [name, option] : resolution.options) {
    if (!is_list_option(*option)) continue;
    resolution.project.list_options[name] = option_items(resolution.project.options.at(name));
  }
}

void resolve_variant(Resolution& resolution, const std::string& chosen) {
  Project& project = resolution.project;
  project.variant = chosen;
  for (const Block& variant : resolution.description.root().block.each("variants")) {
    check_general_block(variant, resolution.diagnostics);
    project.variants.push_back(variant.name);
    if (variant.name == chosen) resolution.variant = &variant;
  }
  if (chosen.empty() || resolution.variant != nullptr) return;
  resolution.diagnostics.error({},
                               fmt::format("--variant {}: the project has no such variant", chosen),
                               choice_hint(chosen, project.variants, "its variants are"));
}

void resolve_pools(Resolution& resolution) {
  std::map<std::string, Location> declared;
  for (const Value& pool : resolution.description.top().each("pools")) {
    const auto [first, is_new] = declared.emplace(pool.name, pool.name_where);
    if (!is_new) {
      report_twice("pool", pool.name, pool.name_where, first->second, resolution.diagnostics);
    }
    if (pool.name == "console" || !is_identifier(replace_all(pool.name, "-", "_"))) {
      resolution.diagnostics.error(pool.name_where,
                                   fmt::format("a pool cannot be named '{}'", pool.name),
                                   "use letters, digits, '_' and '-'; 'console' is Ninja's own");
    }
    resolution.project.pools[pool.name] = static_cast<int>(parse_integer(pool.text).value_or(1));
  }
}

void resolve_selection(Resolution& resolution, const std::optional<Strings>& chosen) {
  const Values& top = resolution.description.top();
  std::vector<Value> features;
  if (resolution.variant != nullptr) {
    for (const Value& feature : resolution.variant->values.each("features")) {
      features.push_back(feature);
    }
  }
  Project& project = resolution.project;
  project.arch_table =
      std::make_unique<ArchTable>(top, features, resolution.toolchain, resolution.diagnostics);
  std::vector<Value> names;
  if (chosen) {
    for (const std::string& name : *chosen) names.push_back({"archs", name});
  } else {
    for (const Value& name : top.each("archs")) names.push_back(name);
  }
  project.selection = project.arch_table->resolve(names, true);
}

class TargetResolver {
 public:
  explicit TargetResolver(Resolution& resolution)
      : resolution_(resolution), diagnostics_(resolution.diagnostics) {}

  void resolve(const ProjectFile& file) {
    defaults_.clear();
    for (const ProjectFile* outer = &file; outer != nullptr; outer = outer->importer) {
      for (const Block& block : outer->block.each("defaults")) {
        defaults_.insert(defaults_.begin(), &block);
      }
    }
    for (const Block& block : file.block.each("defaults")) check_general_block(block, diagnostics_);
    for (const Block& block : file.block.each("targets")) {
      const auto& kinds = kind_traits::table;
      const auto* name = std::ranges::find(kinds, block.values.text("kind"), &KindInfo::name);
      const auto kind = static_cast<Kind>(name - kinds.begin());
      if (!had_errors_) check_written_target(block, kind, diagnostics_);
      for (Scope& scope : expand_matrix(resolution_, block)) add_target(scope, kind);
    }
  }

 private:
  bool is_new_name(const Scope& scope) {
    const Location where = scope.target.where;
    const std::string& name = scope.name;
    if (name.empty() || name.find_first_of("/\\\t\n\r") != std::string::npos || name == "." ||
        name == ".." || name == "build.ninja" || std::ranges::count(fixed_aliases, name) != 0) {
      diagnostics_.error(
          where, fmt::format("a target cannot be named '{}'", name),
          "Ninja aliases such as 'all' and 'install' are taken, and a name holds no slash or tab");
      return false;
    }
    if (names_.size() >= bounds::targets) {
      diagnostics_.fatal(where,
                         fmt::format("the project passes the limit of {} targets", bounds::targets),
                         "shrink a matrix, or split the project");
    }
    const auto [first, is_new] = names_.emplace(name, where);
    if (!is_new) report_twice("target", name, where, first->second, diagnostics_);
    return is_new;
  }

  Archs archs_of(Scope& scope, Target& target) {
    std::vector<Value> fixed;
    for (const Value& written : scope.target.values.each("archs")) {
      append(fixed, scope.expand_items(written));
    }
    Project& project = resolution_.project;
    target.has_fixed_archs = !fixed.empty();
    if (target.has_fixed_archs) return project.arch_table->resolve(fixed, false);
    const bool needs_archs = is_among(target.kind, kinds::compiled) || target.is_per_arch();
    if (project.selection.empty() && needs_archs && !diagnostics_.has_errors()) {
      diagnostics_.error(target.where,
                         fmt::format("no architecture is chosen for '{}'", target.name),
                         "add 'archs: [gfx90a]' at the top of the file, or pass --arch");
    }
    return project.selection;
  }

  void add_target(Scope& scope, Kind kind) {
    if (!is_new_name(scope)) return;
    Target& target = resolution_.project.targets.emplace_back(
        Target{scope.name, kind, scope.target.where, &scope.target});
    scope.consulted_arch = false;
    target.common = resolve_content(scope, kind, defaults_);
    const bool differs_by_arch = scope.consulted_arch;
    const Archs archs = archs_of(scope, target);
    for (const Value& value : scope.target.values.items) {
      if (value.key != "only_archs" && value.key != "skip_archs") continue;
      append(target.arch_filters.items, scope.expand_items(value));
    }
    for (const Arch* arch : archs) {
      scope.arch = arch;
      auto content = differs_by_arch ? resolve_content(scope, kind, defaults_) : target.common;
      const bool is_empty =
          content == nullptr ||
          (is_among(kind, kinds::compiled) && content->sources.empty() &&
           (content->settings->find("deps") == nullptr || has_sources(scope.target)));
      if (is_empty) continue;
      count_compiles(content->sources.size(), target);
      target.slices.push_back({arch, std::move(content)});
    }
    check_resolved_target(target, resolution_.project, diagnostics_);
    if (kind == Kind::command && !target.is_per_arch()) {
      refuse_arch_variables(scope.target, "the command runs once", "add 'per_arch: true'");
    } else if (is_among(kind, kinds::configure | kinds::files)) {
      refuse_arch_variables(scope.target, "this kind serves them all",
                            "use a 'command' with 'per_arch: true'");
    }
    if (target.slices.empty() && !archs.empty()) {
      target.skipped = "none of the selected architectures is left for it";
    } else {
      name_outputs_of_kind(scope, target);
    }
    target.missing = scope.missing;
  }

  static bool has_sources(const Block& target) { return !target.each("sources").empty(); }

  // A target that is made once would silently lose these values.
  void refuse_arch_variables(const Block& block, const std::string& reason,
                             const std::string& hint) {
    for (const Value& value : block.values.items) {
      const std::string text = replace_all(value.text, "$$", "");
      const bool names_arch =
          value.name == "arch" || value.key == "archs" ||
          std::ranges::any_of(
              Strings{"arch", "chip", "target_id", "arch_name"}, [&](const auto& name) {
                return contains(text, "$(" + name + ")") && !resolution_.options.contains(name);
              });
      if (!names_arch) continue;
      diagnostics_.error(value.where, "this names an architecture, but " + reason, hint);
    }
    for (const Block& child : block.children) {
      if (child.key == "when" || child.key == "sources") refuse_arch_variables(child, reason, hint);
    }
  }

  void count_compiles(size_t more, const Target& target) {
    compiles_ += std::max<size_t>(more, 1);
    if (compiles_ <= bounds::compiles) return;
    diagnostics_.fatal(target.where,
                       fmt::format("the project passes the limit of {} compiles", bounds::compiles),
                       "select fewer architectures, or split the project");
  }

  Resolution& resolution_;
  Diagnostics& diagnostics_;
  // A key that failed to read is absent, which should not be reported again.
  bool had_errors_ = diagnostics_.has_errors();
  std::vector<const Block*> defaults_;
  std::unordered_map<std::string, Location> names_;
  size_t compiles_ = 0;
};

}  // namespace

Project resolve_project(const Description& description, const Choices& choices,
                        const Toolchain& toolchain, Diagnostics& diagnostics) {
  Project project{.name = description.top().text("project"),
                  .source_dir = std::string(parent_of(description.root().path)),
                  .build_dir = choices.build_dir,
                  .verbatim = description.top().is_on("verbatim")};
  Resolution resolution{
      description, toolchain, diagnostics, project, {project, choices.keeps_environment}};
  TargetResolver targets(resolution);
  resolve_options(resolution, choices.options);
  resolve_variant(resolution, choices.variant);
  resolve_pools(resolution);
  resolve_selection(resolution, choices.archs);
  for (const ProjectFile& file : description.files()) targets.resolve(file);
  if (project.targets.empty() && !diagnostics.has_errors()) {
    diagnostics.error(description.root().block.where, "the project has no targets",
                      "add 'targets:' with a name, a 'kind' and 'sources'");
  }
  place_adopted_outputs(project);
  check_installed_files(project, diagnostics);
  link_dependencies(resolution);
  for (const Target& target : project.targets) check_linked_target(target, diagnostics);
  diagnostics.stop_on_errors();
  return project;
}

}  // namespace kgen
