// Each plans the planner's present target, and lives in the file of its kind.
#pragma once

#include "generator/plan/planner.h"

namespace kgen {

void plan_code_object(Planner& planner);
void plan_bitcode(Planner& planner);
void plan_bundle(Planner& planner);
// host_object, static_library and executable.
void plan_host(Planner& planner);
void plan_embed(Planner& planner);
void plan_command(Planner& planner);
void plan_llvm_toolchain(Planner& planner);

// Bundles code objects, into `output` if that is given, and returns the bundle's path.
std::string plan_bundle_step(Planner& planner, const std::vector<ArchFile>& code_objects,
                             const Values& settings, const Arch* arch, std::string output = {});

// The architectures that an output holds.
Archs archs_of(const Target& target, const Output& output);

}  // namespace kgen
