#include "generator/plan/device_code.h"

#include <fmt/format.h>

#include "generator/plan/compile.h"
#include "generator/plan/inherit.h"
#include "rules/flags.h"
#include "rules/lld.h"
#include "rules/llvm_link.h"
#include "rules/objcopy.h"
#include "rules/opt.h"

namespace kgen {
namespace {

bool can_be_bitcode(const Source* source) {
  return is_compiled(source->language) && source->language != Language::assembly;
}

bool is_hip(const Source* source) { return source->language == Language::hip; }

bool has_language(const Unit& unit, Language language) {
  return std::ranges::any_of(unit.sources,
                             [&](const Source* source) { return source->language == language; });
}

bool is_object(const Module& module) { return module.path.ends_with(".o"); }

// Unlike what clang compiles, such functions may name no target features.
bool has_foreign_ir(const Unit& unit) {
  const auto is_from_ir = [](const Module& module) {
    return std::ranges::count(module.target->common->sources, Language::ir, &Source::language) != 0;
  };
  return has_language(unit, Language::ir) || std::ranges::any_of(unit.libraries, is_from_ir) ||
         std::ranges::any_of(unit.modules, is_from_ir);
}

// A kernel's register count covers only the callees that code generation sees, so sources that
// may call each other are linked as bitcode. C, C++ and IR have no other notion of `rdc`.
bool links_as_bitcode(const Target& target, const Unit& unit) {
  const bool has_company = std::ranges::count_if(unit.sources, can_be_bitcode) > 1;
  return target.settings().text("pipeline", "direct") != "direct" ||
         target.settings().is_on("rdc") || unit.forces_rdc || !unit.libraries.empty() ||
         (has_company && (has_language(unit, Language::c) || has_language(unit, Language::cxx) ||
                          has_language(unit, Language::ir)));
}

void check_back_end_flags(const Planner& planner, const Source& source,
                          const Values& link_settings) {
  const bool is_library = planner.target().kind == Kind::bitcode;
  for (const Value& value : source.settings->items) {
    if ((value.key != "flags" && value.key != "device_flags") || !value.text.starts_with("-mllvm"))
      continue;
    if (is_library && (value.place & (places::target | places::source)) != 0) {
      refuse(value.where, "a bitcode library generates no code, so '-mllvm' would be lost",
             "put it in the target that links the library, or pass the option in 'llvm_opt_flags'");
    }
    const bool is_alone =
        source.settings.get() == &link_settings && planner.target().settings().is_on("per_source");
    if (value.place == places::source && !is_alone) {
      refuse(value.where,
             "code is generated after these sources are linked, so '-mllvm' cannot apply to one",
             "move it to the target's 'device_flags'");
    }
  }
}

int linked_version(const Planner& planner, const Unit& unit) {
  const Target& target = planner.target();
  int version = code_object_version(planner, unit.settings(target), *unit.arch);
  if (version == 0)
    version = code_object_version(planner, *target.content_for(unit.arch)->settings, *unit.arch);
  if (version != 0) return version;
  if (target.kind == Kind::bitcode) return code_object_version(planner, Values(), *unit.arch);
  refuse(unit.settings(target).find("code_object_version")->where,
         "linked code needs a code object version", "'none' is for a target of kind bitcode");
}

void check_version(const Planner& planner, int found, int version, Location where,
                   const std::string& what) {
  if (found == 0 || found == version) return;
  refuse(where,
         fmt::format("{} has code object version {}, but '{}' has {}", what, found,
                     planner.target().name, version),
         "give both one 'code_object_version', or set a library's to 'none'");
}

std::string compile_source(Planner& planner, const Unit& unit, const Source& source, Emit emit,
                           int version) {
  check_version(planner, code_object_version(planner, *source.settings, *unit.arch), version,
                source.where, "this source");
  return plan_compile(planner, {.source = source,
                                .arch = unit.arch,
                                .rdc = emit != Emit::object,
                                .emit = emit,
                                .code_object_version = version});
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
    const Strings objects = ready_objects();
    Strings inputs = as_bitcode ? link_bitcode_inputs(!objects.empty()) : Strings();
    for (const Source* source : unit_.sources) {
      if (!as_bitcode && can_be_bitcode(source)) inputs.push_back(object_of(*source));
    }
    const size_t compiled = inputs.size();
    append(inputs, objects);

    const bool minimize = settings_.is_on("minimize");
    if (minimize)
      options_.version_script = planner_.constant_file("descriptors.map", descriptors_only_script);
    options_.collect_garbage = options_.collect_garbage || minimize;
    options_.flags = settings_.texts("device_link_flags");
    // What hides a symbol would make LTO drop its kernel without a trace.
    options_.hip_only = options_.hip_only && !minimize && compiled == inputs.size() &&
                        !contains(join(options_.flags, " "), "version-script");
    Step step = make(link_rule(as_bitcode ? 0 : compiled), std::move(inputs));
    step.also_reads = planner_.paths(settings_, "inputs");
    step.waits = inherited_by(planner_, planner_.target(), unit_.arch).waits;
    if (minimize)
      step = make(planner_.rule(strip_code_object(toolchain_)),
                  {planner_.add(std::move(step), ".hsaco")});
    step.output = std::move(output);
    return planner_.add(std::move(step), ".hsaco");
  }

 private:
  // `separate` counts the objects that were compiled one by one.
  const Rule* link_rule(size_t separate) {
    // Without LTO, the architectures that share their settings share the rule.
    const Rule* own = nullptr;
    const Rule*& rule = options_.lto ? own : planner_.link_rules[{&settings_, separate}];
    if (rule != nullptr) return rule;
    Recipe recipe = link_code_object(toolchain_, options_);
    append(recipe.options, limit_options(settings_));
    if (separate > 1) recipe.options.push_back(fmt::format("compiled={}", separate));
    return rule = planner_.rule(std::move(recipe));
  }

  Step make(const Rule* rule, Strings inputs) {
    Step step = planner_.step(rule, std::move(inputs), unit_.arch);
    if (unit_.sources.size() == 1) step.label = planner_.label_of(*unit_.sources[0]);
    return step;
  }

  std::string add(Recipe recipe, Strings inputs, std::string_view extension = ".bc") {
    return planner_.add(make(planner_.rule(std::move(recipe)), std::move(inputs)), extension);
  }

  std::string object_of(const Source& source) {
    if (!is_compiled(source.language)) return planner_.file(source.path, source.where);
    return compile_source(planner_, unit_, source, Emit::object, version_);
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

    const CompileOptions code = code_options(planner_, unit_);
    if (pipeline == "merged") {
      const std::string optimised =
          plan_optimisation(planner_, unit_, add(link_bitcode(toolchain_), own));
      return {add(generate_code(toolchain_, code), {optimised}, ".o")};
    }
    options_.lto = true;
    options_.optimize = optimisation_level(code.flags, code.optimize);
    options_.llvm_options = llvm_options(code.flags);
    if (has_foreign_ir(unit_)) options_.features_of = &unit_.arch->id;
    if (pipeline == "direct") {
      options_.hip_only = libraries.empty() && std::ranges::all_of(unit_.sources, is_hip);
      return own;
    }
    options_.collect_garbage = true;
    if (!prunes) return {add(link_bitcode(toolchain_), own)};
    const std::string library =
        libraries.size() == 1 ? libraries[0] : add(link_bitcode(toolchain_), libraries);
    own.push_back(add(anchor_kernels(toolchain_), {library}, ".ll"));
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

const Values& Unit::settings(const Target& target) const {
  const Content& content = *target.content_for(arch);
  const bool is_alone =
      sources.size() == 1 && (content.sources.size() == 1 || target.settings().is_on("per_source"));
  return is_alone ? *sources[0]->settings : *content.settings;
}

Unit unit_of(Planner& planner, const Arch* arch, const Source* only) {
  const Content& content = *planner.target().content_for(arch);
  const Inherited& inherited = inherited_by(planner, planner.target(), arch);
  Unit unit{.arch = arch, .libraries = inherited.libraries};
  if (only != nullptr) {
    if (const Source* source = content.find(*only)) unit.sources.push_back(source);
    return unit;
  }
  for (const Source& source : content.sources) unit.sources.push_back(&source);
  append(unit.sources, inherited.sources);
  return unit;
}

std::vector<Module> plan_modules(Planner& planner, const Unit& unit) {
  const Target& target = planner.target();
  const Values& settings = unit.settings(target);
  const int version = linked_version(planner, unit);
  std::vector<Module> modules;
  std::vector<Module> foreign;
  for (const Source* source : unit.sources) {
    if (!can_be_bitcode(source)) continue;
    check_back_end_flags(planner, *source, settings);
    // Optimising IR alone would drop the `linkonce` functions of a library.
    const bool is_foreign = source->language == Language::ir;
    const bool is_raw =
        settings.text("pipeline") == "merged" || target.kind == Kind::bitcode || is_foreign;
    std::string path =
        compile_source(planner, unit, *source, is_raw ? Emit::raw_bitcode : Emit::bitcode, version);
    if (is_foreign && target.kind == Kind::bitcode)
      path = planner.add(planner.step(keep_uncalled(planner.toolchain), {path}, unit.arch), ".bc");
    (is_foreign ? foreign : modules)
        .push_back({std::move(path), code_object_version(planner, *source->settings, *unit.arch),
                    &target});
  }
  // llvm-link takes a `linkonce` function only for a caller that came before it.
  append(modules, foreign);
  return modules;
}

std::vector<Module> plan_assembly(Planner& planner, const Unit& unit) {
  const int version = linked_version(planner, unit);
  std::vector<Module> modules;
  for (const Source* source : unit.sources) {
    if (source->language != Language::assembly) continue;
    modules.push_back({compile_source(planner, unit, *source, Emit::object, version), version,
                       &planner.target()});
  }
  return modules;
}

CompileOptions code_options(Planner& planner, const Unit& unit) {
  const Values& settings = unit.settings(planner.target());
  return {.optimize = settings.text("optimize", "3"),
          .debug = settings.is_on("debug"),
          .code_object_version = linked_version(planner, unit),
          .flags = user_flags(planner, settings, false)};
}

std::string plan_optimisation(Planner& planner, const Unit& unit, std::string input) {
  const Values& settings = unit.settings(planner.target());
  const Strings flags = user_flags(planner, settings, false);
  Strings options = llvm_options(flags);
  append(options, settings.texts("llvm_opt_flags"));
  const std::string level = optimisation_level(flags, settings.text("optimize", "3"));
  return planner.add(
      planner.step(optimise(planner.toolchain, level, options), {std::move(input)}, unit.arch),
      ".bc");
}

std::string plan_device_code(Planner& planner, const Unit& unit, std::string output) {
  return Linker(planner, unit).link(std::move(output));
}

void check_module_version(const Planner& planner, const Module& module, int version) {
  check_version(planner, module.code_object_version, version, planner.target().where,
                fmt::format("the dependency '{}'", module.target->name));
}

Strings limit_options(const Values& settings) {
  Strings options;
  for (const Value& limit : settings.each("limits"))
    options.push_back("limit=" + limit.name + "=" + limit.text);
  return options;
}

Strings paths_of(const std::vector<Module>& modules) {
  Strings paths;
  for (const Module& module : modules) paths.push_back(module.path);
  return paths;
}

}  // namespace kgen
