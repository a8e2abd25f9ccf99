// Expands a target's `matrix`.
#pragma once

#include <vector>

#include "generator/project/scope.h"

namespace kgen {

// One scope, with its name filled in, for each combination that is not excluded. A target without a
// matrix has one.
std::vector<Scope> expand_matrix(Resolution& resolution, const Block& target);

}  // namespace kgen
