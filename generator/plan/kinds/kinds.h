// Each plans the planner's present target, and lives in the file of its kind.
#pragma once

#include "generator/plan/planner.h"

namespace kgen {

#define KIND(name, ...) void plan_##name(Planner& planner);
#include "generator/project/kinds.def"
#undef KIND

// Bundles code objects, into `output` if that is given, and returns the bundle's path.
Step bundle_step(Planner& planner, const std::vector<ArchFile>& code_objects,
                 const Values& settings, const Arch* arch, std::string output = {});

// The architectures that an output holds.
Archs archs_of(const Target& target, const Output& output);

}  // namespace kgen
