// kind: bundle
#include <fmt/format.h>

#include "generator/plan/compile.h"
#include "generator/plan/inherit.h"
#include "generator/plan/kinds/kinds.h"
#include "generator/plan/plain_calls.h"
#include "generator/plan/ready_code.h"
#include "rules/tools/bundler.h"

namespace kgen {
namespace {

constexpr Version first_decompressing_hip{6, 2, 0};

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

Step bundle_step(Planner& planner, const std::vector<ArchFile>& code_objects,
                 const Values& settings, const Arch* arch, std::string output) {
  check_entries(planner, code_objects);
  const Arch& asked = *std::ranges::min(code_objects, {}, [](const ArchFile& file) {
                         return file.arch->id.is_spirv();
                       }).arch;
  const bool for_host = is_among(planner.target().kind, kinds::host);
  const PlainCall& call =
      device_call(planner, settings, asked,
                  {.code_object_version = code_object_version(planner, Values(), asked),
                   .with_host = for_host && !asked.id.is_spirv()});
  const HipSdk& hip = planner.toolchain.hip;
  if (for_host && compresses(call) && !hip.problem && hip.version < first_decompressing_hip) {
    const Value* key = settings.find("compress");
    refuse(key != nullptr ? key->where : planner.target().where,
           fmt::format("the runtime of HIP {}.{} cannot read a compressed bundle", hip.version[0],
                       hip.version[1]),
           "remove 'compress', or choose ROCm 6.2 or newer with --rocm-path");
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
  BundleSpec spec;
  if (compresses(call) && !hip.problem) spec.newest_format = hip.version[0] < 7 ? 2 : 3;
  return planner.step(spec, bundle(planner.toolchain, ids, call), inputs, arch, std::move(output));
}

void plan_bundle(Planner& planner) {
  for (const Output& output : planner.target().outputs) {
    std::vector<ArchFile> code_objects = code_objects_for(planner, output);
    if (code_objects.empty()) continue;
    planner.add(bundle_step(planner, code_objects,
                            *planner.target().content_for(output.arch)->settings, output.arch,
                            planner.path(output)));
    planner.add_artifact(output, std::move(code_objects));
  }
}

}  // namespace kgen
