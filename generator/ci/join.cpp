#include "generator/ci/join.h"

#include <fmt/format.h>

#include <unordered_set>

#include "generator/build_dir/output_list.h"
#include "generator/ci/fingerprint.h"
#include "generator/ci/import_part.h"
#include "generator/graph/parts.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

struct JobFolder {
  std::string folder;
  // By path.
  std::map<std::string, ListedOutput> outputs;
};

// What goes into a part, found by following its intermediates.
struct Ingredients {
  bool is_compiled = false;
  Strings sources;
  Strings order_only_deps;
};

// The part's path in the job's folder, or "".
std::string listed_path(const ListedOutput& output, const Part& part) {
  if (part.artifact->target->kind == Kind::bitcode) return output.path;
  size_t number = 0;
  for (const ListedCodeObject& file : output.code_objects) {
    if (file.target_id == part.arch->text && number++ == part.number) return file.path;
  }
  return {};
}

class JoinPlanner {
 public:
  JoinPlanner(GraphBuilder& builder, const Strings& jobs, const std::string& fingerprint)
      : builder_(builder), graph_(builder.graph), fingerprint_(to_hex(hash_of(fingerprint))) {
    for (const std::string& folder : jobs) add_job(folder, fingerprint);
    for (Step& step : graph_.steps) makers_.emplace(step.output, &step);
  }

  void plan() {
    std::vector<std::pair<Step*, Step>> replacements;
    for (const Part& part : parts_of(graph_)) {
      Step* step = makers_.at(std::string(part.path));
      Ingredients ingredients;
      gather(*step, ingredients);
      // Prebuilt or unbundled code costs no compile, and may come from a bundle of the join.
      if (ingredients.is_compiled) {
        replacements.emplace_back(step, import_step(part, *step, std::move(ingredients)));
      }
    }
    if (!missing_.empty()) refuse_missing();
    for (auto& [step, replacement] : replacements) *step = std::move(replacement);
    prune();
  }

 private:
  void add_job(const std::string& folder, const std::string& fingerprint) {
    if (folder == builder_.layout.build_dir) {
      throw Failure(fmt::format("--join: '{}' is the join's own build folder", folder),
                    "choose another with -B");
    }
    require_fingerprint(folder, fingerprint);
    JobFolder& job = jobs_.emplace_back(JobFolder{folder});
    for (const ListedOutput& output : read_outputs_json(folder).outputs) {
      job.outputs.emplace(output.path, output);
    }
  }

  bool is_internal(const std::string& path) const { return path.starts_with(state_folder_); }

  void gather(const Step& step, Ingredients& ingredients) const {
    ingredients.is_compiled = ingredients.is_compiled || step.compilation != nullptr;
    if (step.order_only_deps != nullptr) {
      for (const std::string& path : *step.order_only_deps)
        append_new(ingredients.order_only_deps, path);
    }
    for (const Strings* paths : {&step.inputs, &step.also_reads}) {
      for (const std::string& path : *paths) {
        if (!is_internal(path)) {
          append_new(ingredients.sources, path);
        } else if (const auto maker = makers_.find(path); maker != makers_.end()) {
          gather(*maker->second, ingredients);
        }
      }
    }
  }

  Step import_step(const Part& part, const Step& step, Ingredients ingredients) {
    for (const JobFolder& job : jobs_) {
      const auto output = job.outputs.find(part.artifact->output->path);
      const std::string name = output == job.outputs.end() ? "" : listed_path(output->second, part);
      const std::string path = join_path(job.folder, name);
      // Every job lists the targets with fixed `archs`, and one has built them.
      if (name.empty() || !is_file(path)) continue;
      const ImportPartSpec spec{builder_.layout.relative(job.folder), fingerprint_,
                                name == output->first ? output->second.command : ""};
      ingredients.sources.insert(ingredients.sources.begin(), builder_.layout.relative(path));
      return {.rule = builder_.add_rule(
                  Rule::of(spec, {.title = "IMPORT", .makes = step.rule->recipe.makes})),
              .output = step.output,
              .inputs = std::move(ingredients.sources),
              .order_only_deps =
                  &graph_.order_only_lists.emplace_back(std::move(ingredients.order_only_deps)),
              .arch = part.arch,
              .label = step.label,
              .target = step.target};
    }
    append_new(missing_, fmt::format("'{}' for {}", part.artifact->target->name, part.arch->text));
    return {};
  }

  [[noreturn]] void refuse_missing() {
    constexpr size_t most_named = 5;
    if (const size_t count = missing_.size(); count > most_named) {
      missing_.resize(most_named);
      missing_.push_back(fmt::format("and {} more", count - most_named));
    }
    throw Failure("--join: no job has built " + join(missing_, ", "),
                  "pass the folder of every job of 'kgen matrix', each built with its goals");
  }

  void prune() {
    std::unordered_set<std::string> needed;
    for (const Part& part : parts_of(graph_)) needed.emplace(part.path);
    const auto is_needed = [&](const Step& step) {
      return !step.output.starts_with(objects_folder_) || needed.contains(step.output);
    };
    // Each step comes after those that it reads from.
    for (const Step& step : std::views::reverse(graph_.steps)) {
      if (!is_needed(step)) continue;
      needed.insert(step.inputs.begin(), step.inputs.end());
      needed.insert(step.also_reads.begin(), step.also_reads.end());
    }
    std::erase_if(graph_.steps, [&](const Step& step) { return !is_needed(step); });
  }

  GraphBuilder& builder_;
  Graph& graph_;
  std::string fingerprint_;
  std::string state_folder_ = builder_.layout.in_state(state::folder);
  std::string objects_folder_ = builder_.layout.in_state(state::objects);
  std::vector<JobFolder> jobs_;
  std::unordered_map<std::string, Step*> makers_;
  Strings missing_;
};

}  // namespace

void plan_join(GraphBuilder& builder, const Strings& jobs, Hash description) {
  const std::string fingerprint = plan_fingerprint(builder, description);
  if (!jobs.empty()) JoinPlanner(builder, jobs, fingerprint).plan();
}

}  // namespace kgen
