// The sources that are linked together for one architecture, and their compiles.
#pragma once

#include <string>
#include <vector>

#include "generator/plan/planner.h"

namespace kgen {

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
// The plain call whose optimiser, back end and link the steps after the bitcode link follow.
const PlainCall& later_steps_of(Planner& planner, const Unit& unit, const Values& settings);
// Where those steps leave their side files, before the architecture; and how such a file's name
// starts.
std::string link_side_folder(Planner& planner, const Unit& unit);
std::string link_side_stem(Planner& planner, const Unit& unit);

void check_module_version(const Planner& planner, const Module& module, int version);
Strings paths_of(const std::vector<Module>& modules);

inline bool is_hip(const Source* source) { return source->language == Language::hip; }
bool can_be_bitcode(const Source* source);
// The code object version of the unit's link.
int linked_version(const Planner& planner, const Unit& unit);
// Refuses a source that asks for another version.
std::string compile_source(Planner& planner, const Unit& unit, const Source& source, Emit emit,
                           int version);

}  // namespace kgen
