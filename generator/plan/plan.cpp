#include "generator/plan/plan.h"

#include <fmt/format.h>

#include "generator/cache/plan.h"
#include "generator/ci/join.h"
#include "generator/pch/plan.h"
#include "generator/plan/kinds/kinds.h"
#include "generator/plan/kinds/llvm_toolchain.h"
#include "generator/plan/remote.h"
#include "rules/base/failure.h"

namespace kgen {
namespace {

void plan_kind(Planner& planner) {
  switch (planner.target().kind) {
    case Kind::code_object:
      return plan_code_object(planner);
    case Kind::bitcode:
      return plan_bitcode(planner);
    case Kind::bundle:
      return plan_bundle(planner);
    case Kind::host_object:
    case Kind::static_library:
    case Kind::executable:
      return plan_host(planner);
    case Kind::embed:
      return plan_embed(planner);
    case Kind::command:
      return plan_command(planner);
    case Kind::llvm_toolchain:
      return plan_llvm_toolchain(planner);
  }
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
      require_makers(planner);
      plan_kind(planner);
    }
    if (planner.artifacts_of(target).empty()) {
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
  find_launcher(planner);
  std::unordered_set<const Target*> failed;
  for (const Target* target : project.order) {
    planner.begin(*target);
    const bool follows_failure = std::ranges::any_of(
        target->common->deps,
        [&](const Dependency& dependency) { return failed.contains(dependency.target); });
    if (follows_failure || !plan_target(planner, diagnostics)) failed.insert(target);
  }
  diagnostics.stop_on_errors();
  if (planner.is_reference()) {
    std::erase_if(planner.graph.steps,
                  [](const Step& step) { return !is_among(step.target->kind, kinds::compiled); });
    return std::move(planner.graph);
  }
  plan_join(planner);
  plan_precompiled_headers(planner);
  plan_remote(planner);
  plan_launcher(planner);
  return std::move(planner.graph);
}

}  // namespace kgen
