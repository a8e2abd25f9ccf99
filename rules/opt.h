// The step that opt runs.
#pragma once

#include <string>

#include "rules/recipe.h"

namespace kgen {

Recipe optimise(const Toolchain& toolchain, const std::string& level, const Strings& flags);

}  // namespace kgen
