// Unpacking an archive would lose all but one member of a name.
#pragma once

#include "generator/plan/planner.h"

namespace kgen {

// Replaces each later object of a name by a copy with a number in its name.
void rename_repeated_members(Planner& planner, const Output& archive, std::vector<HostFile>& files);

}  // namespace kgen
