#include "generator/plan/unit.h"
#include "generator/plan/source_error.h"

#include <fmt/format.h>

#include "generator/plan/compile.h"
#include "generator/plan/inherit.h"
#include "generator/plan/plain_calls.h"
#include "rules/base/failure.h"
#include "rules/tools/flags.h"
#include "rules/tools/llvm_link.h"
#include "rules/tools/opt.h"

namespace kgen {
namespace {

// Bitcode carries a function's level and features, but nothing else that the link is told.
Strings demands_on_later_steps(const PlainCall& call) {
  Strings demands = call.linker;
  std::erase_if(demands, [](const std::string& word) {
    return is_listed(word, "-plugin-opt=O* --lto-CGO* -plugin-opt=-mattr=*");
  });
  return demands;
}

void check_source_flags(Planner& planner, const Unit& unit, const Source& source, bool is_raw) {
  const Values& link_settings = unit.settings(planner.target());
  if (source.settings.get() == &link_settings) return;
  const PlainCall& own = later_steps_of(planner, unit, *source.settings);
  const PlainCall& link = later_steps_of(planner, unit, link_settings);
  const Strings granted = demands_on_later_steps(link);
  const auto is_granted = [&](const std::string& demand) { return has(granted, demand); };
  if (!std::ranges::all_of(demands_on_later_steps(own), is_granted) ||
      (is_raw && own.instruments() && !link.instruments())) {
    refuse_flag(
        planner, *source.settings, places::source,
        "code is generated after these sources are linked, so this flag cannot apply to one",
        "move it to the target's 'device_flags'");
  }
}

// Those under `defaults` also reach the target that links the library.
void check_library_flags(Planner& planner, const Unit& unit, const Source& source) {
  constexpr Places own_places = places::target | places::source;
  Values shared = *source.settings;
  std::erase_if(shared.items, [](const Value& value) { return (value.place & own_places) != 0; });
  if (later_steps_of(planner, unit, *source.settings).llvm_options() ==
      later_steps_of(planner, unit, shared).llvm_options()) {
    return;
  }
  refuse_flag(
      planner, *source.settings, own_places,
      "a bitcode library generates no code, so '-mllvm' would be lost",
      "put it in the target that links the library, or pass the option in 'llvm_opt_flags'");
}

void check_foreign_ir(Planner& planner, const Source& source, const Arch& arch, int version) {
  if (is_made(planner, source.path)) return;
  try {
    const auto [entry, is_new] = planner.foreign_ir.try_emplace(source.path);
    if (is_new) entry->second = ForeignIr::read(planner.toolchain.path(Tool::clang), source.path);
    entry->second.require(planner.label_of(source), arch.id, version);
  } catch (const Failure& failure) {
    refuse(source, failure.what(),
           failure.hint.empty() ? "check that it can be read" : failure.hint);
  }
}

void check_version(const Planner& planner, int found, int version, Location where,
                   const std::string& what) {
  if (found == 0 || found == version) return;
  refuse(where,
         fmt::format("{} has code object version {}, but '{}' has {}", what, found,
                     planner.target().name, version),
         "give both one 'code_object_version', or set a library's to 'none'");
}

}  // namespace

bool can_be_bitcode(const Source* source) {
  return is_compiled(source->language) && source->language != Language::assembly;
}

int linked_version(const Planner& planner, const Unit& unit) {
  const Target& target = planner.target();
  int version = code_object_version(planner, unit.settings(target), *unit.arch);
  if (version == 0) {
    version = code_object_version(planner, *target.content_for(unit.arch)->settings, *unit.arch);
  }
  if (version != 0) return version;
  if (target.kind == Kind::bitcode) return code_object_version(planner, Values(), *unit.arch);
  refuse(unit.settings(target).find("code_object_version")->where,
         "linked code needs a code object version", "'none' is for a target of kind bitcode");
}

std::string compile_source(Planner& planner, const Unit& unit, const Source& source, Emit emit,
                           int version) {
  check_version(planner, code_object_version(planner, *source.settings, *unit.arch), version,
                source.where, "this source");
  if (source.language == Language::ir) check_foreign_ir(planner, source, *unit.arch, version);
  return plan_compile(planner, {.source = source,
                                .arch = unit.arch,
                                .rdc = emit >= Emit::bitcode,
                                .emit = emit,
                                .code_object_version = version});
}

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
    // Optimising IR alone would drop the `linkonce` functions of a library.
    const bool is_foreign = source->language == Language::ir;
    const bool is_raw =
        settings.text("pipeline") == "merged" || target.kind == Kind::bitcode || is_foreign;
    if (target.kind == Kind::bitcode) check_library_flags(planner, unit, *source);
    check_source_flags(planner, unit, *source, is_raw);
    std::string path =
        compile_source(planner, unit, *source, is_raw ? Emit::raw_bitcode : Emit::bitcode, version);
    if (is_foreign && target.kind == Kind::bitcode) {
      path = planner.add(
          planner.step(KeepUncalledSpec(), keep_uncalled(planner.toolchain), {path}, unit.arch));
    }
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
                       &planner.target(), "", FileType::device_object});
  }
  return modules;
}

const PlainCall& later_steps_of(Planner& planner, const Unit& unit, const Values& settings) {
  return device_call(planner, settings, *unit.arch,
                     {.code_object_version = linked_version(planner, unit)});
}

std::string link_side_folder(Planner& planner, const Unit& unit) {
  const bool is_alone = unit.sources.size() == 1 && !unit.forces_rdc;
  return side_folder(planner, is_alone ? planner.label_of(*unit.sources[0]) + "/link" : "link");
}

std::string link_side_stem(Planner& planner, const Unit& unit) {
  return fmt::format("{}/{}/module", link_side_folder(planner, unit), unit.arch->file_name);
}

void check_module_version(const Planner& planner, const Module& module, int version) {
  check_version(planner, module.code_object_version, version, planner.target().where,
                fmt::format("the dependency '{}'", module.target->name));
}

Strings paths_of(const std::vector<Module>& modules) {
  Strings paths;
  for (const Module& module : modules) paths.push_back(module.path);
  return paths;
}

}  // namespace kgen
