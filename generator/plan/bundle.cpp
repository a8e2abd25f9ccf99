// kind: bundle
#include <fmt/format.h>

#include "generator/plan/inherit.h"
#include "generator/plan/kinds.h"
#include "generator/plan/ready_code.h"
#include "rules/bundler.h"

namespace kgen {
namespace {

constexpr int first_compressing_llvm = 18;

void check_entries(const Planner& planner, const std::vector<ArchFile>& code_objects) {
  const Target& target = planner.target();
  for (auto second = code_objects.begin(); second != code_objects.end(); ++second) {
    for (auto first = code_objects.begin(); first != second; ++first) {
      const Arch& arch = *second->arch;
      if (first->arch == &arch) {
        refuse(target.where,
               fmt::format("'{}' would hold two code objects for {}", target.name, arch.text),
               "a bundle has one for each architecture: link their sources in one target");
      }
      if (!first->arch->id.conflicts_with(arch.id)) continue;
      refuse(arch.where.file != nullptr ? arch.where : target.where,
             fmt::format("{} and {} conflict in the bundle of '{}'", first->arch->text, arch.text,
                         target.name),
             "give every entry of a chip the same features, as xnack+ with xnack-, or drop one");
    }
  }
}

std::vector<ArchFile> code_objects_for(Planner& planner, const Output& output) {
  std::vector<ArchFile> code_objects;
  for (const Arch* arch : archs_of(planner.target(), output)) {
    const Unit unit = unit_of(planner, arch, output.source);
    if (unit.sources.empty() && (unit.libraries.empty() || output.source != nullptr)) continue;
    std::string path =
        is_ready_code(unit) ? plan_ready_code(planner, unit) : plan_device_code(planner, unit);
    if (!path.empty()) code_objects.push_back({arch, std::move(path)});
  }
  for (const Artifact& artifact : collect_artifacts(planner, output.arch)) {
    if (!is_among(artifact.target->kind, kinds_of(Kind::code_object, Kind::bundle))) continue;
    for (const ArchFile& file : artifact.code_objects) {
      if (output.arch == nullptr || file.arch == output.arch) code_objects.push_back(file);
    }
  }
  return code_objects;
}

}  // namespace

std::string plan_bundle_step(Planner& planner, const std::vector<ArchFile>& code_objects,
                             const Arch* arch, std::string output) {
  check_entries(planner, code_objects);
  const Values& settings = planner.target().settings();
  const bool compress = settings.is_on("compress");
  if (compress && planner.toolchain.llvm_version[0] < first_compressing_llvm) {
    refuse(settings.find("compress")->where,
           fmt::format("the bundler of LLVM {} cannot compress", planner.toolchain.llvm_version[0]),
           "choose LLVM 18 or newer with --llvm-path");
  }
  // In the order of clang's driver, whatever the order of the selection.
  std::vector<ArchFile> sorted = code_objects;
  std::ranges::sort(sorted, {}, [](const ArchFile& file) { return file.arch->text; });
  Strings ids;
  Strings inputs;
  for (const ArchFile& file : sorted) {
    ids.push_back(file.arch->text);
    inputs.push_back(file.path);
  }
  return planner.add(
      planner.step(bundle(planner.toolchain, ids, compress), inputs, arch, std::move(output)),
      ".hipfb");
}

void plan_bundle(Planner& planner) {
  for (const Output& output : planner.target().outputs) {
    std::vector<ArchFile> code_objects = code_objects_for(planner, output);
    if (code_objects.empty()) continue;
    plan_bundle_step(planner, code_objects, output.arch, planner.path(output));
    planner.add_artifact(output, std::move(code_objects));
  }
}

}  // namespace kgen
