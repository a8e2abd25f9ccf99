// The three pipelines: from sources to linked device code for one architecture.
#pragma once

#include <string>
#include <vector>

#include "generator/plan/planner.h"

namespace kgen {

// Sources that are linked together.
struct Unit {
  const Arch* arch = nullptr;
  std::vector<const Source*> sources;
  // Only what is needed is taken from them under `pipeline: lto`.
  std::vector<Module> libraries;
  // Device code of host objects from other targets.
  std::vector<Module> modules;
  // Host code refers to it, so its HIP sources are compiled for linking across sources.
  bool forces_rdc = false;

  // A lone source's settings stand for the link too.
  const Values& settings(const Target& target) const;
};

// The present target's device sources and libraries for `arch`, or just `only` and the libraries.
Unit unit_of(Planner& planner, const Arch* arch, const Source* only);

// Compiles each source that can become bitcode.
std::vector<Module> plan_modules(Planner& planner, const Unit& unit);
std::vector<Module> plan_assembly(Planner& planner, const Unit& unit);
// For the steps that follow the bitcode link.
CompileOptions code_options(Planner& planner, const Unit& unit);
// Runs opt on linked bitcode.
std::string plan_optimisation(Planner& planner, const Unit& unit, std::string input);
// Writes a loadable ELF file, to `output` if that is given, and returns its path.
std::string plan_device_code(Planner& planner, const Unit& unit, std::string output = {});

void check_module_version(const Planner& planner, const Module& module, int version);
// The action's options that hold a code object to `limits`.
Strings limit_options(const Values& settings);
Strings paths_of(const std::vector<Module>& modules);

}  // namespace kgen
