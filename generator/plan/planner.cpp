#include "generator/plan/planner.h"

#include <fmt/format.h>

#include <cctype>

#include "rules/base/compression.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

// The later of two maps wins, so the more specific comes later.
Strings make_prefix_maps(const Project& project, const Layout& layout) {
  Strings maps{"./="};
  const auto map = [&](const std::string& folder, const std::string& replacement) {
    if (folder != "." && !contains(folder, "=")) append_new(maps, folder + "/=" + replacement);
  };
  std::string_view outer = layout.source_dir;
  std::string ups;
  for (size_t level = 0; level < project.outer_levels; ++level) {
    outer = parent_of(outer);
    map(relative_path(outer, layout.ninja_dir), ups += "../");
  }
  map(layout.source_root(), "");
  map(layout.relative(layout.build_dir), "");
  std::ranges::sort(maps, {},
                    [](const std::string& entry) { return std::pair(entry.find('='), entry); });
  return maps;
}

void append_safe_name(std::string& path, std::string_view name) {
  constexpr size_t longest = 48;
  for (const char letter : name.substr(0, longest)) {
    path += std::isalnum(static_cast<unsigned char>(letter)) != 0 ? letter : '_';
  }
}

void require_nameable(const PlanOptions& options, const std::string& path, Location where) {
  const std::string problem = options.path_problem(path);
  if (!problem.empty()) {
    refuse(where, fmt::format("Ninja cannot name the path {:?}: {}", path, problem), "rename it");
  }
}

// Equal for steps that can be shared.
Hash identity_of(const Step& step) {
  Hash hash = hash_of(step.also_reads, hash_of(step.inputs, step.rule->hash + step.cuid));
  if (step.order_only_deps != nullptr) hash = hash_of(*step.order_only_deps, hash);
  if (step.arch != nullptr) hash = hash_of(step.arch->text, hash);
  if (!step.pool.empty()) hash = hash_of(step.pool, hash);
  return hash + (step.is_compressed ? 1 : 0);
}

}  // namespace

void refuse(Location where, std::string message, std::string hint) {
  throw Unplannable{{.where = where, .message = std::move(message), .hint = std::move(hint)}};
}

Planner::Planner(const Project& project, const Toolchain& toolchain, const Layout& layout,
                 const PlanOptions& options)
    : GraphBuilder(project, toolchain, layout, options.program_path),
      options(options),
      objects_folder_(options.reference_folder.empty()
                          ? layout.in_state(state::objects)
                          : options.reference_folder + std::string(state::objects.text)),
      build_prefix_(layout.in_build("")),
      prefix_maps_(make_prefix_maps(project, layout)),
      aliases_{"all", "install"} {
  shared_steps_.reserve(project.targets.size() * project.selection.size());
  for (const Target& target : project.targets) aliases_.insert(target.name);
  for (const Arch* arch : project.selection) aliases_.insert(arch->file_name);
}

void Planner::begin(const Target& target) {
  target_ = &target;
  first_step_ = graph.steps.size();
  products(target).first_artifact = graph.artifacts.size();
  compilations.clear();
  link_rules.clear();
  known_flags.clear();
}

void Planner::abandon() {
  graph.steps.resize(first_step_);
  std::erase_if(shared_steps_, [&](const auto& entry) { return entry.second >= first_step_; });
  graph.artifacts.resize(products(*target_).first_artifact);
  products(*target_) = {};
}

std::span<const Artifact> Planner::artifacts_of(const Target& target) {
  const Products& made = products(target);
  return std::span(graph.artifacts).subspan(made.first_artifact, made.artifact_count);
}

void Planner::require(const std::optional<Problem>& problem, Location where) const {
  if (!problem) return;
  throw Unplannable{{.where = where.file != nullptr ? where : target_->where,
                     .message = problem->message,
                     .hint = problem->hint},
                    true};
}

const Rule* Planner::rule(Rule rule) {
  for (const Tool tool : rule.recipe.tools) require(toolchain.program(tool).problem);
  // An equal rule of another target has other origins.
  return add_rule(std::move(rule), is_described());
}

Step Planner::step(const Rule* rule, Strings inputs, const Arch* arch, std::string output) {
  const Content* content = target_->content_for(arch);
  const Value* pool =
      (content != nullptr ? content : target_->common.get())->settings->find("pool");
  return {.rule = rule,
          .output = std::move(output),
          .inputs = std::move(inputs),
          .arch = arch,
          .label = target_->name,
          .pool = pool != nullptr ? std::string_view(pool->text) : std::string_view()};
}

const std::string& Planner::add(Step step) {
  step.target = target_;
  if (!step.output.empty()) return graph.steps.emplace_back(std::move(step)).output;

  const Hash hash = identity_of(step);
  const auto [entry, is_new] = shared_steps_.emplace(hash, graph.steps.size());
  if (!is_new) {
    const std::string& output = step.output = graph.steps[entry->second].output;
    if (is_described()) graph.shared_steps.emplace(output, step);
    return graph.steps[entry->second].output;
  }

  // The name follows the first input, which equal steps have in common and their labels need not.
  std::string_view stem = step.inputs.empty() ? "" : stem_of(step.inputs[0]);
  const std::string id = to_hex(hash);
  if (!step.inputs.empty() && step.inputs[0].starts_with(objects_folder_)) {
    stem = stem.substr(0, stem.find_first_of("-."));
  }
  std::string& path = step.output;
  path.reserve(objects_folder_.size() + stem.size() + 40);
  path.append(objects_folder_)
      .append(step.arch != nullptr ? step.arch->file_name : "host")
      .append("/");
  // An archive keeps its members' names, so a host object's holds no hash.
  const FileType type = step.rule->recipe.makes;
  const bool is_host_object = type == FileType::host_object;
  if (is_host_object) path.append(id).append("/");
  append_safe_name(path, stem);
  if (!is_host_object) path.append("-").append(id);
  path.append(extension_for(type));
  if (step.is_compressed) path.append(compressed_suffix);
  return graph.steps.emplace_back(std::move(step)).output;
}

bool Planner::redirect_last_step(const std::string& intermediate, const std::string& output) {
  if (graph.steps.size() == first_step_ || graph.steps.back().output != intermediate) return false;
  graph.steps.back().output = output;
  // Another target must not come to depend on this one's output.
  shared_steps_.erase(identity_of(graph.steps.back()));
  return true;
}

void Planner::add_artifact(const Output& output, std::vector<ArchFile> code_objects) {
  graph.artifacts.push_back({target_, &output, path(output), std::move(code_objects)});
  ++products(*target_).artifact_count;
}

std::string Planner::intermediate(const std::string& output, const std::string& name) const {
  return fmt::format("{}host/{}/{}", objects_folder_, to_hex(hash_of(output)), name);
}

bool Planner::is_fixed(const std::string& absolute) const {
  return !is_inside(absolute, project.source_dir) && !is_inside(absolute, project.build_dir) &&
         std::ranges::any_of(project.fixed_paths,
                             [&](const auto& fixed) { return is_inside(absolute, fixed); });
}

std::string Planner::path(const std::string& absolute, Location where) {
  std::string relative =
      verbatim ? project.spellings.of(absolute, where, layout.ninja_dir).value_or("") : "";
  if (relative.empty()) relative = is_fixed(absolute) ? absolute : layout.relative(absolute);
  require_nameable(options, relative, where);
  return relative;
}

Strings Planner::paths(const Values& settings, Key key) {
  Strings result;
  for (const Value& value : settings.each(key)) append_new(result, file(value.text, value.where));
  return result;
}

std::string Planner::file(const std::string& absolute, Location where) {
  std::string spelled = path(absolute, where);
  // Ninja would take the file for the alias of that name.
  const bool is_alias = aliases_.contains(spelled) && !is_inside(absolute, project.build_dir);
  return is_alias ? absolute : spelled;
}

std::string Planner::path(const Output& output) const {
  const bool is_rebuilt = is_reference() && is_among(target_->kind, kinds::compiled);
  std::string spelled =
      (is_rebuilt ? options.reference_folder + "out/" : build_prefix_) + output.path;
  // An adopted object lies among the other build's files.
  if (output.path.starts_with("../")) spelled = normal_path(spelled);
  require_nameable(options, spelled, output.where);
  return spelled;
}

const std::string& Planner::label_of(const Source& source) {
  if (source.path != labelled_path_) label_ = portable(labelled_path_ = source.path, true);
  return label_;
}

std::string Planner::portable(const std::string& text, bool is_path) const {
  if (!is_path) {
    return replace_all(replace_all(text, project.build_dir, "$B"), project.source_dir, "$S");
  }
  if (is_inside(text, project.build_dir) && !is_inside(project.source_dir, project.build_dir)) {
    return relative_path(text, project.build_dir);
  }
  return is_fixed(text) ? text : relative_path(text, project.source_dir);
}

}  // namespace kgen
