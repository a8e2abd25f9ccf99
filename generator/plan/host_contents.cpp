#include "generator/plan/host_contents.h"

#include <fmt/format.h>

#include "generator/plan/compile.h"
#include "generator/plan/device_code.h"
#include "generator/plan/inherit.h"
#include "generator/plan/kinds/kinds.h"
#include "generator/plan/outside_libraries.h"
#include "generator/plan/plain_calls.h"
#include "generator/plan/rdc_objects.h"
#include "generator/plan/registration.h"
#include "generator/plan/source_error.h"
#include "rules/base/paths.h"
#include "rules/tools/shortcut_flags.h"

namespace kgen {
namespace {

bool is_for_host_only(const Source* source) {
  return source->language == Language::c || source->language == Language::cxx ||
         source->language == Language::object || source->assembly_for == AssemblyFor::host;
}

bool links_device_code(const Target& target) {
  return target.settings().is_on("device_link", true);
}

class HostPlanner {
 public:
  HostPlanner(Planner& planner, const Output& output, Packing packing)
      : planner_(planner),
        toolchain_(planner.toolchain),
        target_(planner.target()),
        output_(output),
        packing_(packing) {}

  HostContents plan() {
    gather_units();
    const std::vector<const Source*> sources = host_sources();
    for (const Source* source : sources) {
      if (source->language != Language::object) continue;
      prebuilt_[source] = plan_prebuilt(planner_, output_, source->path, source->where);
    }
    gather_dependencies();
    const bool rdc = shares_device_code();
    for (const Source* source : sources) {
      source->language == Language::object ? add_prebuilt(*source) : add_compiled(*source, rdc);
    }
    add_dependencies();
    if (!links_device_code(target_)) {
      pass_on_single_calls();
    } else if (rdc) {
      plan_shared_device_code();
    }
    if (files_.empty()) {
      refuse(target_.where, fmt::format("'{}' has no objects", target_.name),
             "add 'sources', or depend on a host_object or a static_library");
    }
    parts_.has_device_code =
        parts_.has_device_code || !code_objects_.empty() || !parts_.modules.empty();
    return {std::move(files_), std::move(bitcode_), std::move(parts_), std::move(code_objects_),
            std::move(linked_across_sources_)};
  }

 private:
  void gather_units() {
    for (const Arch* arch : archs_of(target_, output_)) {
      Unit unit = unit_of(planner_, arch, output_.source);
      if (unit.sources.empty() && output_.source != nullptr) continue;
      for (const Source* source : unit.sources) check_source(*source);
      std::erase_if(unit.sources, is_for_host_only);
      units_.push_back(std::move(unit));
    }
  }

  void check_source(const Source& source) {
    if (source.language > Language::object) {
      refuse(source, "linked device code cannot join a host object's own",
             "put it in an 'embed' target, and depend on that; a host library goes under 'libs'");
    }
    if (source.language == Language::assembly && source.assembly_for == AssemblyFor::unsaid) {
      refuse(source,
             fmt::format("'{}' could be assembly for the host or for the GPU",
                         file_name_of(source.path)),
             "set 'language: host_asm' for the host, or 'language: asm' for the GPU");
    }
    if (!is_hip(&source) && !is_for_host_only(&source)) return;
    const auto is_same = [&](const Source* other) { return other->path == source.path; };
    if (target_.content_for(output_.arch)->find(source) != nullptr ||
        std::ranges::any_of(inherited_by(planner_, target_, output_.arch).sources, is_same)) {
      return;
    }
    refuse(source, "this file differs by architecture, but one host pass serves them all",
           "set 'per_arch: true', or include the file from a source under a define");
  }

  std::vector<const Source*> host_sources() {
    std::vector<const Source*> sources = unit_of(planner_, output_.arch, output_.source).sources;
    const std::vector<const Source*>& generated =
        inherited_by(planner_, target_, output_.arch).sources;
    std::erase_if(sources, [&](const Source* source) {
      return (!is_hip(source) && !is_for_host_only(source)) ||
             (!has(generated, source) && !target_.uses(*source));
    });
    return sources;
  }

  std::vector<Dependency> linked_dependencies() {
    std::vector<Dependency> dependencies;
    for (const Unit& unit : units_) {
      for (const Dependency& dependency : target_.content_for(unit.arch)->deps) {
        const Target& other = *dependency.target;
        if (!dependency.named || !is_among(other.kind, kinds::libraries)) continue;
        const auto& host = planner_.products(other).host;
        if (host.empty() || host.begin()->second.has_device_code) {
          require_arch(planner_, dependency, unit.arch);
        }
        if (std::ranges::count(dependencies, &other, &Dependency::target) == 0) {
          dependencies.push_back(dependency);
        }
      }
    }
    return dependencies;
  }

  void gather_dependencies() {
    for (const Dependency& dependency : linked_dependencies()) {
      for (const auto& [arch, parts] : planner_.products(*dependency.target).host) {
        if (output_.arch != nullptr && arch != nullptr && arch != output_.arch) continue;
        inherited_.add(parts);
        take_files(dependency, arch, parts);
      }
    }
    outside_ = plan_outside_libraries(planner_, output_, inherited_.library_folders);
    if (links_device_code(target_)) append(taken_, outside_.objects);
  }

  void take_files(const Dependency& dependency, const Arch* arch, const HostParts& parts) {
    const Target& other = *dependency.target;
    const auto take_outputs = [&](FileType type) {
      for (const Artifact& artifact : planner_.artifacts_of(other)) {
        if (artifact.output->arch == arch) taken_.push_back({artifact.path, type});
      }
    };
    if (links_device_code(target_)) {
      const bool links_archive = packing_ == Packing::needed &&
                                 other.kind == Kind::static_library && links_device_code(other) &&
                                 parts.modules.empty();
      return links_archive ? take_outputs(FileType::archive) : append(taken_, parts.objects);
    }
    // Another library stays apart, so that a consumer of two that need it gets one copy.
    if (!parts.modules.empty() && links_device_code(other)) {
      refuse(dependency.where,
             fmt::format("the consumer of '{}' could not reach the device code of '{}', which is "
                         "already linked",
                         target_.name, other.name),
             "set 'device_link: false' there too");
    }
    if (packing_ == Packing::members && other.kind == Kind::host_object) {
      take_outputs(FileType::host_object);
    }
  }

  void add_dependencies() {
    parts_.link_flags =
        unit_of(planner_, output_.arch, output_.source).settings(target_).flags("host_link_flags");
    parts_.add(outside_);
    parts_.add(inherited_);
    // GNU ld searches an archive only where it stands.
    for (const FileType type : {FileType::host_object, FileType::archive}) {
      for (const HostFile& file : taken_) {
        if (file.type == type) append_new(files_, file);
      }
    }
  }

  // Device code that any part links across sources is linked once, for all parts.
  bool shares_device_code() const {
    const Values& settings = target_.settings();
    bool shares = settings.is_on("rdc") || settings.text("pipeline", "direct") != "direct" ||
                  !inherited_.modules.empty() || !outside_.modules.empty();
    for (const auto& [source, parts] : prebuilt_) shares = shares || !parts.modules.empty();
    const Source* assembly = nullptr;
    for (const Unit& unit : units_) {
      if (!links_device_code(target_)) require_only_hip(unit);
      shares = shares || !unit.libraries.empty();
      for (const Source* source : unit.sources) {
        if (source->language == Language::assembly) assembly = source;
        shares = shares || (can_be_bitcode(source) && !is_hip(source));
      }
    }
    if (shares || assembly == nullptr) return shares;
    refuse(assembly->where, "assembly for the GPU must be linked with the other device code",
           "add 'rdc: true' to the target");
  }

  void require_only_hip(const Unit& unit) const {
    const auto other = std::ranges::find_if_not(unit.sources, is_hip);
    if (other == unit.sources.end() && unit.libraries.empty()) return;
    const bool is_source = other != unit.sources.end();
    refuse(is_source ? (*other)->where : target_.settings().find("device_link")->where,
           fmt::format("a standard -fgpu-rdc object holds only HIP, and so not '{}'",
                       is_source ? std::string(file_name_of((*other)->path))
                                 : unit.libraries[0].target->name),
           "move it to the target that links the device code");
  }

  void add_prebuilt(const Source& source) {
    const HostParts& parts = prebuilt_.at(&source);
    parts_.add(parts);
    if (!links_device_code(target_) && packing_ == Packing::members) {
      return append_new(files_, {planner_.file(source.path, source.where), parts.objects[0].type});
    }
    append_new(files_, parts.objects[0]);
    if (links_device_code(target_)) return;
    for (const Unit& unit : units_) {
      if (!parts.modules.contains(unit.arch)) continue;
      bitcode_.push_back({unit.arch, parts.modules.at(unit.arch)[0].path});
    }
  }

  void add_compiled(const Source& source, bool rdc) {
    HostFile object{plan_object(source, rdc)};
    append_new(parts_.objects, object);
    if (!links_device_code(target_) && is_hip(&source)) {
      std::vector<ArchFile> bitcode;
      for (const Unit& unit : units_alone(source)) {
        const Module module = plan_modules(planner_, unit).at(0);
        append_new(parts_.modules[unit.arch], module);
        bitcode.push_back({unit.arch, module.path});
      }
      if (packing_ == Packing::members) {
        object.path = plan_standard_object(
            planner_, output_, std::string(planner_.label_of(source)), object.path, bitcode);
      } else {
        append(bitcode_, bitcode);
      }
    }
    files_.push_back(std::move(object));
  }

  // The source by itself, for each architecture that has it.
  std::vector<Unit> units_alone(const Source& source) const {
    std::vector<Unit> alone;
    for (const Unit& unit : units_) {
      for (const Source* device : unit.sources) {
        if (device->where == source.where && device->path == source.path) {
          alone.push_back({.arch = unit.arch, .sources = {device}});
        }
      }
    }
    return alone;
  }

  std::string single_call_of(const CompileRequest& host_pass) {
    std::vector<CompileRequest> passes;
    for (const Unit& unit : units_alone(host_pass.source)) {
      passes.push_back({.source = *unit.sources[0],
                        .arch = unit.arch,
                        .rdc = host_pass.rdc,
                        .code_object_version = linked_version(planner_, unit)});
    }
    if (passes.empty()) return {};
    passes.push_back(host_pass);
    return plan_single_call(planner_, passes);
  }

  std::string plan_object(const Source& source, bool rdc) {
    CompileRequest request{
        .source = source, .arch = output_.arch, .for_host = true, .rdc = rdc && is_hip(&source)};
    if (!is_hip(&source)) return plan_compile(planner_, request);
    if (rdc) {
      if (planner_.is_reference()) append_new(single_calls_, single_call_of(request));
      std::string object = plan_compile(planner_, request);
      append_new(parts_.rdc_objects, object);
      return object;
    }

    std::vector<ArchFile> code_objects;
    for (const Unit& unit : units_alone(source)) {
      code_objects.push_back({unit.arch, plan_device_code(planner_, unit)});
    }
    append(code_objects_, code_objects);
    if (planner_.is_reference()) {
      if (std::string object = single_call_of(request); !object.empty()) return object;
    }
    // Compiled around a placeholder, the host pass neither waits for device code nor reruns for it.
    const bool inserts_later =
        obstacle_to(Shortcut::placeholder, user_flags(planner_, *source.settings, true).words())
            .empty() &&
        host_triple_flags(planner_, *source.settings).empty() &&
        toolchain_.configured_flag.empty() && !planner_.is_reference();
    Step bundling = bundle_step(planner_, code_objects, *source.settings, output_.arch);
    bundling.is_compressed = inserts_later && planner_.shortcut_obstacle.empty();
    const std::string bundle = planner_.add(std::move(bundling));
    request.fat_binary =
        inserts_later ? planner_.constant_file(placeholder_name, fat_binary_placeholder) : bundle;
    std::string object = plan_compile(planner_, request);
    if (!inserts_later) return object;
    Step step = planner_.step(FatBinarySpec(), {.title = "FATBIN", .makes = FileType::host_object},
                              {std::move(object), bundle}, output_.arch);
    step.label = planner_.label_of(source);
    return planner_.add(std::move(step));
  }

  void plan_shared_device_code() {
    for (Unit& unit : units_) {
      unit.forces_rdc = true;
      std::vector<Module>& modules = parts_.modules[unit.arch];
      unit.modules = modules;
      std::erase_if(unit.libraries, [&](const Module& library) { return has(modules, library); });
      std::vector<Module> own = plan_modules(planner_, unit);
      append(own, plan_assembly(planner_, unit));
      std::erase_if(unit.modules, [&](const Module& module) { return has(own, module); });
      if (unit.sources.empty() && unit.modules.empty() && unit.libraries.empty()) continue;
      code_objects_.push_back({unit.arch, plan_device_code(planner_, unit)});
      for (const Module& module : own) append_new(modules, module);
      append(modules, unit.libraries);
    }
    std::erase_if(parts_.modules, [](const auto& entry) { return entry.second.empty(); });
    if (code_objects_.empty()) return;

    const Values& settings = *target_.content_for(output_.arch)->settings;
    linked_across_sources_ =
        planner_.add(bundle_step(planner_, code_objects_, settings, output_.arch));
    plan_registration(planner_, output_.arch, linked_across_sources_, parts_.rdc_objects, files_);
    if (planner_.is_reference()) plan_driver_link(settings);
  }

  void pass_on_single_calls() {
    for (const std::string& object : parts_.single_calls) append_new(single_calls_, object);
    parts_.single_calls = single_calls_;
  }

  // The driver's own -fgpu-rdc, where that is all that the target asks for.
  void plan_driver_link(const Values& settings) {
    const auto is_plain = [&](const Unit& unit) {
      const Values& own = unit.settings(target_);
      return unit.libraries.empty() && std::ranges::all_of(unit.sources, is_hip) &&
             own.text("pipeline", "direct") == "direct" &&
             own.texts("flags") == settings.texts("flags");
    };
    if (!std::ranges::all_of(units_, is_plain)) single_calls_.emplace_back();
    pass_on_single_calls();
    if (has(single_calls_, "")) return;
    Strings flags = flags_to_ask_about(planner_, settings, false);
    for (const ArchFile& file : code_objects_) flags.push_back("--offload-arch=" + file.arch->text);
    linked_across_sources_ = planner_.add(
        planner_.step(link_across_sources(toolchain_, flags), single_calls_, output_.arch));
  }

  Planner& planner_;
  const Toolchain& toolchain_;
  const Target& target_;
  const Output& output_;
  Packing packing_;
  std::vector<Unit> units_;
  // What its prebuilt sources, its `deps` and its `libs` bring, and the files that it takes in
  // from the last two.
  std::map<const Source*, HostParts> prebuilt_;
  HostParts inherited_;
  HostParts outside_;
  std::vector<HostFile> taken_;
  // Of its own sources.
  Strings single_calls_;
  // As in HostContents.
  std::vector<HostFile> files_;
  std::vector<ArchFile> bitcode_;
  HostParts parts_;
  std::vector<ArchFile> code_objects_;
  std::string linked_across_sources_;
};

}  // namespace

HostContents plan_host_contents(Planner& planner, const Output& output, Packing packing) {
  return HostPlanner(planner, output, packing).plan();
}

Step output_step(Planner& planner, const Output& output, Rule rule, const HostContents& contents) {
  const Target& target = planner.target();
  Step step = planner.step(planner.rule(std::move(rule)), paths_of(contents.files), output.arch,
                           planner.path(output));
  step.also_reads = planner.paths(*target.content_for(output.arch)->settings, "inputs");
  step.order_only_deps = inherited_by(planner, target, output.arch).order_only_deps;
  return step;
}

Artifact& add_host_artifact(Planner& planner, const Output& output, HostContents contents) {
  planner.products(planner.target()).host[output.arch].add(contents.parts);
  planner.add_artifact(output, std::move(contents.code_objects));
  Artifact& artifact = planner.graph.artifacts.back();
  artifact.linked_across_sources = std::move(contents.linked_across_sources);
  return artifact;
}

}  // namespace kgen
