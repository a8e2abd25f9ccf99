// Which steps a cache or a worker may stand in for.
#pragma once

#include "rules/tools/recipe.h"

namespace kgen {

bool is_compile(const Recipe& recipe);
// Worth a worker's while.
bool is_heavy(const Recipe& recipe);
// Whether the action can list all that the step reads.
bool has_known_inputs(const Recipe& recipe);
// An action's option. Unlike the key of the tools in every step's command, it is the same on every
// machine with this toolchain.
std::string release_option(const Recipe& recipe, const Toolchain& toolchain);

}  // namespace kgen
