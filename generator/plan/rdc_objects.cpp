#include "generator/plan/rdc_objects.h"

#include <fmt/format.h>

#include "generator/graph/library_specs.h"
#include "generator/plan/inherit.h"
#include "generator/plan/kinds/kinds.h"
#include "generator/plan/plain_calls.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/look_log.h"
#include "rules/base/paths.h"
#include "rules/tools/ar.h"
#include "rules/tools/llvm_link.h"

namespace kgen {
namespace {

const PlainCall& rdc_host_call(Planner& planner, const Output& output) {
  return host_call(planner, *planner.target().content_for(output.arch)->settings, true);
}

OffloadDriver driver_of(Planner& planner, const Output& output) {
  if (!rdc_host_call(planner, output).uses_new_driver()) return OffloadDriver::old_driver;
  planner.require(packager_problem(planner.toolchain));
  return OffloadDriver::new_driver;
}

const RdcCode& look_into(Planner& planner, const std::string& path) {
  if (const auto known = planner.prebuilt_files.find(path); known != planner.prebuilt_files.end()) {
    return known->second;
  }
  // The check before each build then compares their stamps, and reads none of them.
  const LookLog::Scope unlogged(nullptr);
  RdcCode code = read_rdc_code(path, packager_path(planner.toolchain));
  for (DeviceImage& image : code.images) image.bitcode = std::string();
  planner.graph.watched.push_back(path);
  append(planner.graph.watched, code.files);
  return planner.prebuilt_files[path] = std::move(code);
}

// The archs of `output` that take the file, which only a source's filters narrow.
Archs archs_taking(const Planner& planner, const Output& output, const std::string& path) {
  const Target& target = planner.target();
  const auto has_file = [&](const Content& content) {
    return std::ranges::count(content.sources, path, &Source::path) != 0;
  };
  Archs archs = archs_of(target, output);
  if (has_file(*target.common)) {
    std::erase_if(archs, [&](const Arch* arch) { return !has_file(*target.content_for(arch)); });
  }
  return archs;
}

// Throws a Failure when the file has device code that the output cannot link.
bool has_device_code(Planner& planner, const Output& output, const std::string& path) {
  const RdcCode& code = look_into(planner, path);
  if (!code.driver) return false;
  const std::string name(file_name_of(path));
  require_driver(*code.driver, driver_of(planner, output), name);
  for (const Arch* arch : archs_taking(planner, output, path)) {
    if (!code.images_for(arch->id).empty()) continue;
    Strings ids;
    for (const DeviceImage& image : code.images) append_new(ids, image.id.text());
    throw Failure(fmt::format("'{}' has no device code for {}", name, arch->text),
                  fmt::format("it has {}: compile it again, or set 'only_archs' on this target",
                              join(ids, ", ")));
  }
  return true;
}

HostFile plan_host_half(Planner& planner, HostFile file, const std::string& path) {
  // llvm-objcopy would rewrite the files that a thin archive names.
  const bool is_seen = !is_made(planner, path);
  if (file.type == FileType::archive && (!is_seen || is_thin_archive(read_start(path)))) {
    Step whole = planner.step(archive(planner.toolchain), {file.path}, nullptr);
    for (const std::string& member : is_seen ? look_into(planner, path).files : Strings()) {
      whole.also_reads.push_back(planner.file(absolute_path(member), planner.target().where));
    }
    whole.pool = {};
    file.path = planner.add(std::move(whole));
  }
  Step step = planner.step(strip_device_images(planner.toolchain, file.type), {file.path}, nullptr);
  step.label = file_name_of(path);
  // In a target's pool it would be a step of that target alone, and a link could get two copies.
  step.pool = {};
  return {planner.add(std::move(step)), file.type};
}

Module plan_device_half(Planner& planner, const std::string& file, OffloadDriver driver,
                        const Arch* arch) {
  Recipe recipe = link_bitcode(planner.toolchain);
  recipe.title = "EXTRACT";
  recipe.work = Work::open;
  Step step = planner.step(ExtractBitcodeSpec{driver, packager_path(planner.toolchain)},
                           std::move(recipe), {file}, arch);
  step.label = file_name_of(file);
  step.pool = {};
  return {.path = planner.add(std::move(step)), .target = &planner.target()};
}

}  // namespace

HostParts plan_prebuilt(Planner& planner, const Output& output, const std::string& path,
                        Location where) {
  const HostFile file{planner.file(path, where), object_type_of(path, FileType::host_object)};
  if (is_made(planner, path)) {
    if (!planner.target().settings().is_on("rdc")) {
      return {.objects = {file}, .unseen_files = {file.path}};
    }
  } else {
    try {
      if (!has_device_code(planner, output, path)) return {.objects = {file}};
    } catch (const Failure& failure) {
      refuse(where, failure.what(),
             failure.hint.empty() ? "check that it can be read" : failure.hint);
    }
  }
  HostParts parts{.objects = {plan_host_half(planner, file, path)}, .single_calls = {""}};
  parts.rdc_objects = paths_of(parts.objects);
  for (const Arch* arch : archs_taking(planner, output, path)) {
    parts.modules[arch] = {plan_device_half(planner, file.path, driver_of(planner, output), arch)};
  }
  return parts;
}

std::string plan_standard_object(Planner& planner, const Output& output, const std::string& label,
                                 const std::string& host_object,
                                 const std::vector<ArchFile>& bitcode) {
  const Toolchain& toolchain = planner.toolchain;
  const PlainCall& host = rdc_host_call(planner, output);
  if (host.emits_bitcode) {
    refuse(planner.target().settings().find("device_link")->where,
           "a standard -fgpu-rdc object cannot hold its host code as bitcode",
           "remove -flto from this target's flags");
  }
  std::map<std::string, std::pair<const Arch*, Strings>> by_id;
  for (const ArchFile& file : bitcode) {
    by_id[file.arch->text].first = file.arch;
    by_id[file.arch->text].second.push_back(file.path);
  }
  Strings ids;
  Strings modules;
  for (const auto& [id, entry] : by_id) {
    const auto& [arch, paths] = entry;
    ids.push_back(id);
    modules.push_back(paths.size() == 1
                          ? paths[0]
                          : planner.add(planner.step(link_bitcode(toolchain), paths, arch)));
  }
  // The host object is the first input, so that the result has its name.
  Step object;
  if (driver_of(planner, output) == OffloadDriver::old_driver) {
    modules.insert(modules.begin(), host_object);
    object = planner.step(bundle_rdc_object(toolchain, ids, host.triple()), modules, output.arch);
  } else {
    Step package = planner.step(package_bitcode(toolchain, ids, modules), {}, output.arch);
    package.also_reads = modules;
    package.label = label;
    const std::string section = planner.add(std::move(package));
    object = planner.step(embed_package(toolchain, section), {host_object}, output.arch);
    object.also_reads = {section};
  }
  object.label = label;
  return planner.add(std::move(object));
}

}  // namespace kgen
