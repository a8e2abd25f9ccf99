// What passes from a target's dependencies to it.
#pragma once

#include "generator/plan/planner.h"

namespace kgen {

// For a null architecture, what the host pass gets.
const Inherited& inherited_by(Planner& planner, const Target& target, const Arch* arch);

// Whether a target that is already planned writes this absolute path.
bool is_made(const Planner& planner, const std::string& path);

// Refuses to link against, or wait for, a dependency that makes nothing for `arch`.
void require_arch(Planner& planner, const Dependency& dependency, const Arch* arch);

// The outputs of the present target's dependencies that a `bundle` or `embed` output takes in: what
// exists, also for architectures outside the selection, less what the target's own filters drop.
std::vector<Artifact> collect_artifacts(Planner& planner, const Arch* only);

}  // namespace kgen
