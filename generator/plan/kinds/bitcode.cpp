// kind: bitcode
#include <fmt/format.h>

#include "generator/plan/device_code.h"
#include "generator/plan/kinds/kinds.h"
#include "generator/plan/source_error.h"
#include "rules/tools/cc1.h"
#include "rules/tools/llvm_link.h"

namespace kgen {
namespace {

Module optimised_module(Planner& planner, const Unit& unit, std::string raw, int version) {
  const Target& target = planner.target();
  const Values& settings = unit.settings(target);
  const PlainCall& call = later_steps_of(planner, unit, settings);
  const bool uses_opt =
      settings.text("pipeline") == "merged" || settings.find("llvm_opt_flags") != nullptr;
  if (uses_opt) raw = plan_optimisation(planner, unit, raw);
  // opt knows nothing of sanitizers and profiles.
  if (uses_opt && !call.instruments()) return {raw, version, &target};
  Recipe recipe = optimise_bitcode(call, link_side_stem(planner, unit));
  if (call.writes_side_files) recipe.side_folder = link_side_folder(planner, unit);
  // The target that links it may not instrument its own code.
  return {planner.add(planner.step(std::move(recipe), {raw}, unit.arch)), version, &target,
          call.instruments() ? "" : raw};
}

void plan_library(Planner& planner, const Output& output) {
  const Target& target = planner.target();
  const Unit unit = unit_of(planner, output.arch, output.source);
  for (const Source* source : unit.sources) {
    if (is_compiled(source->language) && source->language != Language::assembly) continue;
    refuse(*source, fmt::format("{} cannot become bitcode", language_name(source->language)),
           "list it in the target that links this library");
  }
  std::vector<Module> modules = plan_modules(planner, unit);
  const auto link = [&](std::string path) {
    return planner.add(planner.step(link_bitcode(planner.toolchain), paths_of(modules), unit.arch,
                                    std::move(path)));
  };
  if (!modules.empty()) {
    const auto versioned = std::ranges::find_if(modules, &Module::code_object_version);
    modules = {optimised_module(planner, unit, link({}),
                                versioned != modules.end() ? versioned->code_object_version : 0)};
  }

  // Dependents link the parts, so that a library that they reach by two ways counts once.
  for (const Module& library : unit.libraries) append_new(modules, library);
  if (modules.empty()) {
    refuse(target.where, fmt::format("'{}' has no bitcode to link", target.name),
           "add 'sources', or depend on another bitcode library");
  }
  const auto versioned = std::ranges::find_if(modules, &Module::code_object_version);
  for (const Module& module : modules) {
    if (versioned != modules.end()) {
      check_module_version(planner, module, versioned->code_object_version);
    }
    append_new(planner.products(target).modules[unit.arch], module);
  }
  link(planner.path(output));
  planner.add_artifact(output);
}

}  // namespace

void plan_bitcode(Planner& planner) {
  for (const Output& output : planner.target().outputs) plan_library(planner, output);
}

}  // namespace kgen
