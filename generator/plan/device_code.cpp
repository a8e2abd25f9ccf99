#include "generator/plan/device_code.h"

#include <fmt/format.h>

#include "generator/plan/compile.h"
#include "generator/plan/inherit.h"
#include "generator/plan/partitions.h"
#include "generator/plan/plain_calls.h"
#include "generator/plan/ready_code.h"
#include "generator/plan/source_error.h"
#include "generator/plan/spirv.h"
#include "rules/tools/ar.h"
#include "rules/tools/cc1.h"
#include "rules/tools/flags.h"
#include "rules/tools/lld.h"
#include "rules/tools/llvm_link.h"
#include "rules/tools/objcopy.h"
#include "rules/tools/opt.h"

namespace kgen {
namespace {

bool has_language(const Unit& unit, Language language) {
  return std::ranges::any_of(unit.sources,
                             [&](const Source* source) { return source->language == language; });
}

bool is_object(const Module& module) { return module.type == FileType::device_object; }

// A kernel's register count covers only the callees that code generation sees, so sources that
// may call each other are linked as bitcode. C, C++ and IR have no other notion of `rdc`.
bool links_as_bitcode(const Target& target, const Unit& unit) {
  const bool has_company = std::ranges::count_if(unit.sources, can_be_bitcode) > 1;
  return target.settings().text("pipeline", "direct") != "direct" ||
         target.settings().is_on("rdc") || unit.forces_rdc || !unit.libraries.empty() ||
         (has_company && (has_language(unit, Language::c) || has_language(unit, Language::cxx) ||
                          has_language(unit, Language::ir)));
}

class Linker {
 public:
  Linker(Planner& planner, const Unit& unit)
      : planner_(planner),
        toolchain_(planner.toolchain),
        unit_(unit),
        settings_(unit.settings(planner.target())),
        version_(linked_version(planner, unit)) {}

  std::string link(std::string output) {
    const bool as_bitcode = links_as_bitcode(planner_.target(), unit_);
    if (planner_.is_reference() && !as_bitcode && !is_among(planner_.target().kind, kinds::host) &&
        unit_.sources.size() == 1 && is_hip(unit_.sources[0])) {
      const CompileRequest pass{
          .source = *unit_.sources[0], .arch = unit_.arch, .code_object_version = version_};
      if (std::string path = plan_single_call(planner_, {pass}, output); !path.empty()) return path;
    }
    if (unit_.arch->id.is_spirv())
      return plan_spirv(planner_, unit_, as_bitcode, std::move(output));
    const Strings objects = ready_objects();
    Strings inputs = as_bitcode ? link_bitcode_inputs(!objects.empty()) : Strings();
    for (const Source* source : unit_.sources) {
      if (!as_bitcode && can_be_bitcode(source)) inputs.push_back(object_of(*source));
    }
    const size_t compiled = inputs.size();
    append(inputs, objects);

    const bool minimize = settings_.is_on("minimize");
    if (minimize) {
      options_.version_script = planner_.constant_file("descriptors.map", descriptors_only_script);
      options_.minimize = {settings_.find("minimize")};
    }
    options_.collect_garbage = options_.collect_garbage || minimize;
    options_.flags = settings_.flags("device_link_flags");
    // What hides a symbol would make LTO drop its kernel without a trace.
    options_.hip_only = options_.hip_only && !minimize && compiled == inputs.size() &&
                        !contains(join(options_.flags.words(), " "), "version-script");
    if (as_bitcode || options_.lto) {
      inputs = partition_link(planner_, unit_, std::move(inputs), plain_call(as_bitcode),
                              options_.lto && options_.hip_only);
    }
    Step step =
        make(link_rule(as_bitcode, as_bitcode || options_.lto ? 0 : compiled), std::move(inputs));
    step.also_reads = planner_.paths(settings_, "inputs");
    step.order_only_deps = inherited_by(planner_, planner_.target(), unit_.arch).order_only_deps;
    if (minimize) {
      step = make(planner_.rule(Rule::of(CodeObjectSpec(), strip_code_object(toolchain_))),
                  {planner_.add(std::move(step))});
    }
    step.output = std::move(output);
    return planner_.add(std::move(step));
  }

 private:
  // A host object's device code is that of the call that also compiles for the host.
  const PlainCall& plain_call(bool rdc) {
    const bool with_host =
        is_among(planner_.target().kind, kinds::host) && (!rdc || options_.hip_only);
    return device_call(
        planner_, settings_, *unit_.arch,
        {.code_object_version = version_, .with_host = with_host, .rdc = rdc && with_host});
  }

  // `separate` counts the objects that were compiled one by one.
  const Rule* link_rule(bool as_bitcode, size_t separate) {
    // Without LTO, the architectures that share their settings share the rule.
    const bool is_shared =
        !as_bitcode && !options_.lto && has_only_known_flags(planner_, settings_, false);
    const Rule* own = nullptr;
    const Rule*& rule = is_shared ? planner_.link_rules[{&settings_, separate}] : own;
    if (rule != nullptr) return rule;
    const PlainCall& call = plain_call(as_bitcode);
    Strings arguments = options_.lto ? call.linker : without_lto_arguments(call.linker);
    // A code object holds only one table of printf's formats.
    if (has(call.compiler, "-mprintf-kind=buffered")) {
      std::erase_if(arguments,
                    [](const std::string& word) { return word.starts_with("--lto-partitions"); });
    }
    if (options_.lto && call.writes_side_files) {
      options_.side_folder = link_side_folder(planner_, unit_);
      arguments = with_side_files(arguments, link_side_stem(planner_, unit_));
    }
    options_.plain_arguments = std::move(arguments);
    LinkSpec spec{limits_of(settings_), has_language(unit_, Language::opencl),
                  separate > 1 ? separate : 0};
    return rule = planner_.rule(Rule::of(std::move(spec), link_code_object(toolchain_, options_)));
  }

  Step make(const Rule* rule, Strings inputs) {
    Step step = planner_.step(rule, std::move(inputs), unit_.arch);
    if (unit_.sources.size() == 1) step.label = planner_.label_of(*unit_.sources[0]);
    return step;
  }

  template <typename Spec = ToolSpec>
  std::string add(Recipe recipe, Strings inputs, Spec spec = {}) {
    return planner_.add(
        make(planner_.rule(Rule::of(std::move(spec), std::move(recipe))), std::move(inputs)));
  }

  bool leaves_code_to_link(const Source& source) {
    if (!can_be_bitcode(&source)) return false;
    const bool with_host = is_hip(&source) && is_among(planner_.target().kind, kinds::host);
    if (!is_hip(&source) && has_only_known_flags(planner_, *source.settings, false)) {
      return false;
    }
    const CallShape shape{
        .language = source.language, .code_object_version = version_, .with_host = with_host};
    return device_call(planner_, *source.settings, *unit_.arch, shape).emits_bitcode;
  }

  std::string object_of(const Source& source) {
    if (is_compiled(source.language)) {
      const bool is_bitcode = leaves_code_to_link(source);
      options_.lto = options_.lto || is_bitcode;
      if (is_bitcode) options_.hip_only = std::ranges::all_of(unit_.sources, is_hip);
      return compile_source(planner_, unit_, source, is_bitcode ? Emit::lto_object : Emit::object,
                            version_);
    }
    const auto ids = object_type_of(source.path, FileType::device_object) != FileType::archive
                         ? prebuilt_ids(planner_, source)
                         : std::nullopt;
    if (ids && ids->at(0).chip != unit_.arch->id.chip) {
      refuse(source,
             fmt::format("this object is for {}, not {}", ids->at(0).chip, unit_.arch->id.chip),
             "give each architecture its own file, with $(arch) in the path or with 'only_archs'");
    }
    return planner_.file(source.path, source.where);
  }

  // What never is bitcode: assembly and prebuilt objects.
  Strings ready_objects() {
    Strings objects;
    for (const Source* source : unit_.sources) {
      if (!can_be_bitcode(source)) objects.push_back(object_of(*source));
    }
    for (const Module& module : unit_.modules) {
      if (is_object(module)) objects.push_back(module.path);
    }
    return objects;
  }

  // Returns what lld takes in place of the sources that can be bitcode.
  Strings link_bitcode_inputs(bool has_objects) {
    for (const std::vector<Module>* modules : {&unit_.modules, &unit_.libraries}) {
      for (const Module& module : *modules) check_module_version(planner_, module, version_);
    }
    Strings own = paths_of(plan_modules(planner_, unit_));
    for (const Module& module : unit_.modules) {
      if (!is_object(module)) own.push_back(module.path);
    }
    const std::string pipeline = settings_.text("pipeline", "direct");
    Strings libraries;
    for (const Module& library : unit_.libraries) {
      const bool is_raw = pipeline == "merged" && !library.raw_path.empty();
      libraries.push_back(is_raw ? library.raw_path : library.path);
    }
    // llvm-link cannot see what an object needs.
    const bool prunes = pipeline == "lto" && !has_objects && !own.empty() && !libraries.empty();
    if (!prunes) append(own, libraries);
    if (own.empty()) return own;

    if (pipeline == "merged") {
      const std::string optimised =
          plan_optimisation(planner_, unit_, add(link_bitcode(toolchain_), own));
      const PlainCall& call = later_steps_of(planner_, unit_, settings_);
      const std::string stem = link_side_stem(planner_, unit_);
      Recipe recipe = generate_code(call, stem);
      if (call.writes_side_files) recipe.side_folder = link_side_folder(planner_, unit_);
      // HIP's headers define functions that no optimiser may drop, though nothing calls them.
      options_.collect_garbage = !has_objects && has_language(unit_, Language::hip);
      if (options_.collect_garbage) recipe.add({"-ffunction-sections"});
      return {
          add(std::move(recipe), {optimised}, CodegenSpec{call.saves_temps ? stem + ".s" : ""})};
    }
    options_.lto = true;
    if (pipeline == "direct") {
      options_.hip_only = libraries.empty() && std::ranges::all_of(unit_.sources, is_hip);
      return own;
    }
    options_.collect_garbage = true;
    if (!prunes) return {add(link_bitcode(toolchain_), own)};
    const std::string library =
        libraries.size() == 1 ? libraries[0] : add(link_bitcode(toolchain_), libraries);
    own.push_back(add(anchor_kernels(toolchain_), {library}, AnchorKernelsSpec()));
    return {add(link_needed_bitcode(toolchain_), {add(link_bitcode(toolchain_), own), library})};
  }

  Planner& planner_;
  const Toolchain& toolchain_;
  const Unit& unit_;
  const Values& settings_;
  int version_;
  DeviceLinkOptions options_;
};

}  // namespace

std::string plan_optimisation(Planner& planner, const Unit& unit, std::string input) {
  const Values& settings = unit.settings(planner.target());
  const PlainCall& call = later_steps_of(planner, unit, settings);
  return planner.add(
      planner.step(optimise(planner.toolchain, call, settings.flags("llvm_opt_flags")),
                   {std::move(input)}, unit.arch));
}

std::string plan_device_code(Planner& planner, const Unit& unit, std::string output) {
  return Linker(planner, unit).link(std::move(output));
}

std::vector<KernelLimit> limits_of(const Values& settings) {
  std::vector<KernelLimit> limits;
  for (const Value& limit : settings.each("limits"))
    limits.push_back({limit.name, parse_integer(limit.text).value_or(0)});
  return limits;
}

}  // namespace kgen
