// kind: code_object
#include <fmt/format.h>

#include "generator/plan/inherit.h"
#include "generator/plan/kinds/kinds.h"
#include "generator/plan/ready_code.h"

#include "generator/plan/source_error.h"

namespace kgen {
namespace {

// The bundle among the dependencies that holds the architecture, or "".
std::string bundle_among_deps(Planner& planner, const Unit& unit) {
  std::string found;
  const Dependency* lacking = nullptr;
  for (const Dependency& dependency : planner.target().content_for(unit.arch)->deps) {
    if (!dependency.named || dependency.target->kind != Kind::bundle) continue;
    if (!unit.sources.empty() || !unit.libraries.empty()) {
      refuse(dependency.where, "a bundle's code is already linked, and cannot be linked with more",
             "unbundle it in a target without sources");
    }
    lacking = &dependency;
    for (const Artifact& bundle : planner.artifacts_of(*dependency.target)) {
      const auto serves = [&](const ArchFile& file) { return file.arch->id.serves(unit.arch->id); };
      if (std::ranges::none_of(bundle.code_objects, serves)) continue;
      if (!found.empty()) {
        refuse(dependency.where, fmt::format("two bundles hold code for {}", unit.arch->text),
               "give each a target of its own");
      }
      found = bundle.path;
    }
  }
  if (!found.empty() || lacking == nullptr) return found;
  require_arch(planner, *lacking, unit.arch);
  refuse(lacking->where,
         fmt::format("'{}' holds no code for {}", lacking->target->name, unit.arch->text),
         "drop that architecture with 'skip_archs'");
}

std::string plan_elf(Planner& planner, const Output& output, std::string path) {
  const Unit unit = unit_of(planner, output.arch, output.source);
  const std::string bundle = bundle_among_deps(planner, unit);
  if (!bundle.empty()) return plan_unbundle(planner, bundle, unit.arch, std::move(path));
  if (unit.sources.empty() && unit.libraries.empty()) {
    refuse(
        planner.target().where,
        fmt::format("'{}' has no device code to link", planner.target().name),
        "add 'sources', or depend on a bitcode library, a bundle or a command that makes sources");
  }
  if (!is_ready_code(unit)) return plan_device_code(planner, unit, std::move(path));
  std::string ready = plan_ready_code(planner, unit, std::move(path));
  if (!ready.empty()) return ready;
  refuse(*unit.sources[0], fmt::format("this file holds no code for {}", unit.arch->text),
         "drop that architecture with 'skip_archs'");
}

}  // namespace

void plan_code_object(Planner& planner) {
  const Value* section = planner.target().settings().find("section");
  for (const Output& output : planner.target().outputs) {
    std::string elf = plan_elf(planner, output, section == nullptr ? planner.path(output) : "");
    if (section != nullptr) {
      const std::string name = planner.target().content_for(output.arch)->settings->text("section");
      planner.add(planner.step(SectionSpec{name}, {.title = "SECTION"}, {elf}, output.arch,
                               planner.path(output)));
    }
    planner.add_artifact(output, {{output.arch, std::move(elf)}});
  }
}

}  // namespace kgen
