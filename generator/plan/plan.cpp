#include "generator/plan/plan.h"

#include <fmt/format.h>

#include "generator/cache/plan.h"
#include "generator/ci/join.h"
#include "generator/pch/plan.h"
#include "generator/plan/kinds/kinds.h"
#include "generator/plan/kinds/llvm_toolchain.h"
#include "generator/plan/remote.h"
#include "generator/project/pkg_config.h"
#include "rules/base/failure.h"

namespace kgen {
namespace {

constexpr std::array kind_planners{
#define KIND(name, ...) plan_##name,
#include "generator/project/kinds.def"
#undef KIND
};

std::string shortcut_obstacle(const PlanOptions& options, const Launcher& launcher) {
  if (options.plain) return "--plain is set";
  if (!launcher.words.empty() && !launcher.keeps_any_file) return "this launcher cannot check one";
  return options.remote ? "a remote worker has none" : "";
}

void skip(Planner& planner, const std::string& reason, Severity severity, std::string hint,
          Diagnostics& diagnostics) {
  const Target& target = planner.target();
  planner.products(target).skipped = reason;
  diagnostics.add({.severity = severity,
                   .where = target.where,
                   .message = fmt::format("skipping '{}': {}", target.name, reason),
                   .hint = std::move(hint)});
}

// A file that a skipped target would have made is missing.
void require_makers(Planner& planner) {
  const auto check = [&](const Content& content) {
    for (const Dependency& dependency : content.deps) {
      const Products& products = planner.products(*dependency.target);
      if (dependency.named || !products.lacks_tool) continue;
      planner.require(Problem{fmt::format("'{}' makes this, and is skipped: {}",
                                          dependency.target->name, products.skipped),
                              "install the missing tool, or set 'optional: true' here too"},
                      dependency.where);
    }
  };
  for (const Slice& slice : planner.target().slices) check(*slice.content);
}

// Returns whether the target was planned or skipped.
bool plan_target(Planner& planner, Diagnostics& diagnostics) {
  const Target& target = planner.target();
  try {
    if (target.skipped.empty()) {
      planner.require(target.missing.problem, target.missing.where);
      require_makers(planner);
      kind_planners.at(static_cast<size_t>(target.kind))(planner);
    }
    if (planner.artifacts_of(target).empty() && target.installed_files.empty()) {
      skip(planner, "none of the selected architectures is left for it", Severity::note, "",
           diagnostics);
    }
    return true;
  } catch (Unplannable& problem) {
    planner.abandon();
    const bool awaits = problem.lacks_tool && awaits_own_toolchain(planner);
    if (!awaits && !(problem.lacks_tool && target.settings().is_on("optional"))) {
      diagnostics.add(std::move(problem.diagnostic));
      return false;
    }
    skip(planner, problem.diagnostic.message, Severity::warning,
         awaits ? own_toolchain_hint(planner) : problem.diagnostic.hint, diagnostics);
    planner.products(target).lacks_tool = true;
    return true;
  }
}

}  // namespace

Archs archs_of(const Target& target, const Output& output) {
  if (output.arch != nullptr) return {output.arch};
  Archs archs;
  for (const Slice& slice : target.slices) archs.push_back(slice.arch);
  return archs;
}

Graph plan_build(const Project& project, const Toolchain& toolchain, const Layout& layout,
                 const PlanOptions& options, Diagnostics& diagnostics) {
  if (options.remote && !options.launcher.empty()) {
    throw Failure("--launcher and --remote exclude each other",
                  "drop --launcher: the service has a cache of its own");
  }
  Planner planner(project, toolchain, layout, options);
  const Launcher launcher = find_launcher(planner, options.launcher);
  planner.shortcut_obstacle = shortcut_obstacle(options, launcher);
  std::unordered_set<const Target*> failed;
  for (const Target* target : project.order) {
    planner.begin(*target);
    const bool follows_failure = std::ranges::any_of(
        target->common->deps,
        [&](const Dependency& dependency) { return failed.contains(dependency.target); });
    if (follows_failure || !plan_target(planner, diagnostics)) failed.insert(target);
  }
  for (Diagnostic& warning : planner.warnings) diagnostics.add(std::move(warning));
  diagnostics.stop_on_errors();
  if (planner.is_reference()) {
    std::erase_if(planner.graph.steps,
                  [](const Step& step) { return !is_among(step.target->kind, kinds::compiled); });
    return std::move(planner.graph);
  }
  if (!project.pkg_config_environment.empty()) {
    planner.constant_file(pkg_config_environment_file, project.pkg_config_environment);
  }
  plan_join(planner, options.join, options.description_hash);
  planner.shortcuts.add_steps();
  plan_remote(planner);
  plan_launcher(planner, launcher);
  planner.shortcuts.add_table();
  return std::move(planner.graph);
}

}  // namespace kgen
