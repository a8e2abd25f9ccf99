// kind: host_object, static_library and executable
#include <fmt/format.h>

#include "generator/plan/archive_members.h"
#include "generator/plan/compile.h"
#include "generator/plan/device_code.h"
#include "generator/plan/inherit.h"
#include "generator/plan/kinds/kinds.h"
#include "generator/plan/plain_calls.h"
#include "generator/plan/registration.h"
#include "rules/tools/ar.h"
#include "rules/tools/flags.h"
#include "rules/tools/host_link.h"
#include "rules/tools/lld.h"
#include "rules/tools/shortcut_flags.h"

namespace kgen {
namespace {

bool is_for_host_only(const Source* source) {
  return source->language == Language::c || source->language == Language::cxx ||
         source->language == Language::object;
}

class HostPlanner {
 public:
  HostPlanner(Planner& planner, const Output& output)
      : planner_(planner),
        toolchain_(planner.toolchain),
        target_(planner.target()),
        output_(output) {}

  void plan() {
    gather_units();
    const Strings dependency_inputs = gather_dependencies();
    // Device code that any part links across sources is linked once, for all parts.
    const bool shares_device_code =
        target_.settings().is_on("rdc") ||
        target_.settings().text("pipeline", "direct") != "direct" || !parts_.modules.empty() ||
        std::ranges::any_of(units_, [](const Unit& unit) {
          return !unit.libraries.empty() || !std::ranges::all_of(unit.sources, is_hip);
        });

    Strings inputs;
    for (const Source* source : host_sources()) {
      inputs.push_back(plan_object(*source, shares_device_code));
    }
    for (const std::string& object : inputs) append_new(parts_.objects, object);
    for (const std::string& input : dependency_inputs) append_new(inputs, input);
    if (shares_device_code) plan_shared_device_code(inputs);
    if (inputs.empty()) {
      refuse(target_.where, fmt::format("'{}' has no objects", target_.name),
             "add 'sources', or depend on a host_object or a static_library");
    }
    parts_.has_device_code = parts_.has_device_code || !code_objects_.empty();
    plan_output(std::move(inputs));
    merge(planner_.products(target_).host[output_.arch], parts_);
    planner_.add_artifact(output_, std::move(code_objects_));
    planner_.graph.artifacts.back().linked_across_sources = linked_across_sources_;
  }

 private:
  static void merge(HostParts& into, const HostParts& parts) {
    for (const std::string& object : parts.objects) append_new(into.objects, object);
    for (const std::string& object : parts.rdc_objects) append_new(into.rdc_objects, object);
    for (const std::string& object : parts.single_calls) append_new(into.single_calls, object);
    for (const auto& [arch, modules] : parts.modules) {
      for (const Module& module : modules) append_new(into.modules[arch], module);
    }
    const auto known = std::ranges::search(into.link_flags.words(), parts.link_flags.words());
    if (known.empty()) into.link_flags.add(parts.link_flags);
    into.has_device_code = into.has_device_code || parts.has_device_code;
  }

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
      refuse(source.where, "linked device code cannot join a host object's own",
             "put it in an 'embed' target, and depend on that");
    }
    if (!is_hip(&source) && !is_for_host_only(&source)) return;
    const auto is_same = [&](const Source* other) { return other->path == source.path; };
    if (target_.content_for(output_.arch)->find(source) != nullptr ||
        std::ranges::any_of(inherited_by(planner_, target_, output_.arch).sources, is_same)) {
      return;
    }
    refuse(source.where, "this file differs by architecture, but one host pass serves them all",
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

  // Returns what the link or archive takes from them.
  Strings gather_dependencies() {
    std::vector<const Target*> dependencies;
    for (const Unit& unit : units_) {
      for (const Dependency& dependency : target_.content_for(unit.arch)->deps) {
        const Target& other = *dependency.target;
        if (!dependency.named ||
            !is_among(other.kind, kinds_of(Kind::host_object, Kind::static_library))) {
          continue;
        }
        const auto& host = planner_.products(other).host;
        if (host.empty() || host.begin()->second.has_device_code) {
          require_arch(planner_, dependency, unit.arch);
        }
        append_new(dependencies, &other);
      }
    }
    Strings inputs;
    Strings archives;
    for (const Target* other : dependencies) {
      for (const auto& [arch, parts] : planner_.products(*other).host) {
        if (output_.arch != nullptr && arch != nullptr && arch != output_.arch) continue;
        merge(parts_, parts);
        const bool links_archive = target_.kind == Kind::executable &&
                                   other->kind == Kind::static_library && parts.modules.empty();
        if (!links_archive) append(inputs, parts.objects);
        for (const Artifact& artifact : planner_.artifacts_of(*other)) {
          if (links_archive && artifact.output->arch == arch) archives.push_back(artifact.path);
        }
      }
    }
    append(inputs, archives);
    return inputs;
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
    if (source.language == Language::object) return planner_.file(source.path, source.where);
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
    const std::string bundle =
        plan_bundle_step(planner_, code_objects, *source.settings, output_.arch);

    // Compiled around a placeholder, the host pass neither waits for device code nor reruns for it.
    const bool inserts_later =
        obstacle_to(Shortcut::placeholder, user_flags(planner_, *source.settings, true).words())
            .empty() &&
        host_triple_flags(planner_, *source.settings).empty() &&
        toolchain_.configured_flag.empty() && !planner_.is_reference();
    request.fat_binary = inserts_later
                             ? planner_.constant_file("placeholder.hipfb", fat_binary_placeholder)
                             : bundle;
    std::string object = plan_compile(planner_, request);
    if (!inserts_later) return object;
    Step step = planner_.step(FatBinarySpec(), {.title = "FATBIN", .makes = FileType::host_object},
                              {std::move(object), bundle}, output_.arch);
    step.label = planner_.label_of(source);
    return planner_.add(std::move(step));
  }

  void plan_shared_device_code(Strings& inputs) {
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
    linked_across_sources_ = plan_bundle_step(planner_, code_objects_, settings, output_.arch);
    plan_registration(planner_, output_.arch, linked_across_sources_, parts_.rdc_objects, inputs);
    if (planner_.is_reference()) plan_driver_link(settings);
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
    for (const std::string& object : parts_.single_calls) append_new(single_calls_, object);
    parts_.single_calls = single_calls_;
    if (has(single_calls_, "")) return;
    Strings flags = flags_to_ask_about(planner_, settings, false);
    for (const ArchFile& file : code_objects_) flags.push_back("--offload-arch=" + file.arch->text);
    linked_across_sources_ = planner_.add(
        planner_.step(link_across_sources(toolchain_, flags), single_calls_, output_.arch));
  }

  void plan_output(Strings inputs) {
    const Content& content = *target_.content_for(output_.arch);
    const Unit all = unit_of(planner_, output_.arch, output_.source);
    Flags flags = all.settings(target_).flags("host_link_flags");
    flags.add(parts_.link_flags);
    parts_.link_flags = flags;

    std::optional<Recipe> recipe;
    if (target_.kind == Kind::executable) {
      if (parts_.has_device_code) planner_.require(toolchain_.hip.runtime_problem);
      recipe = link_program(toolchain_, compile_flags_for_link(all.settings(target_)), flags,
                            toolchain_.hip.runtime);
    } else if (target_.kind == Kind::static_library) {
      recipe = archive(toolchain_);
      rename_repeated_members(planner_, output_, inputs);
    } else if (inputs.size() > 1 || inputs[0].ends_with(".a")) {
      recipe = join_host_objects(toolchain_);
    }
    Rule rule = recipe ? Rule::of(ToolSpec(), std::move(*recipe))
                       : Rule::of(CopySpec(), {.title = "COPY", .makes = FileType::host_object});
    Step step = planner_.step(planner_.rule(std::move(rule)), std::move(inputs), output_.arch,
                              planner_.path(output_));
    step.also_reads = planner_.paths(*content.settings, "inputs");
    step.order_only_deps = order_only_deps();
    planner_.add(std::move(step));
  }

  // As when one clang call compiles and links: a sanitizer or a profile brings its runtime.
  Strings compile_flags_for_link(const Values& settings) {
    Strings flags =
        flags_beyond_parsing(host_link_flags_among(user_flags(planner_, settings, true).words()));
    if (!flags.empty())
      flags.insert(flags.begin(), {"-Qunused-arguments", "-O" + settings.text("optimize", "3")});
    return flags;
  }

  // Building a program also builds the files that it loads when it runs.
  const Strings* order_only_deps() {
    const Strings* generated = inherited_by(planner_, target_, output_.arch).order_only_deps;
    if (target_.kind != Kind::executable) return generated;
    Strings files = generated != nullptr ? *generated : Strings();
    for (const Artifact& artifact : collect_artifacts(planner_, output_.arch)) {
      if (is_among(artifact.target->kind,
                   kinds_of(Kind::code_object, Kind::bundle, Kind::executable))) {
        files.push_back(artifact.path);
      }
    }
    return files.empty() ? nullptr
                         : &planner_.graph.order_only_lists.emplace_back(std::move(files));
  }

  Planner& planner_;
  const Toolchain& toolchain_;
  const Target& target_;
  const Output& output_;
  std::vector<Unit> units_;
  HostParts parts_;
  std::vector<ArchFile> code_objects_;
  std::string linked_across_sources_;
  // Of its own sources.
  Strings single_calls_;
};

}  // namespace

void plan_host_object(Planner& planner) {
  for (const Output& output : planner.target().outputs) HostPlanner(planner, output).plan();
}

void plan_static_library(Planner& planner) { plan_host_object(planner); }
void plan_executable(Planner& planner) { plan_host_object(planner); }

}  // namespace kgen
