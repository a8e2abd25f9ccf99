// Refuses keys and flags that would be ignored, or would undo what kgen sets.
#pragma once

#include "generator/project/project.h"

namespace kgen {

// For a target as written, whatever its conditions.
void check_written_target(const Block& target, Kind kind, Diagnostics& diagnostics);
// For `defaults` or a variant.
void check_general_block(const Block& block, Diagnostics& diagnostics);
void check_resolved_target(const Target& target, const Project& project, Diagnostics& diagnostics);
// Once dependencies are linked.
void check_linked_target(const Target& target, Diagnostics& diagnostics);

}  // namespace kgen
