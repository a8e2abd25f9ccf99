// The step that opt runs.
#pragma once

#include <string>

#include "rules/tools/plain_call.h"
#include "rules/tools/recipe.h"

namespace kgen {

Recipe optimise(const Toolchain& toolchain, const PlainCall& call, const Flags& flags);
// Copies bitcode, such that linking it keeps the `linkonce` functions that nothing calls.
Recipe keep_uncalled(const Toolchain& toolchain);

}  // namespace kgen
