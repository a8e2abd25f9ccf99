// The steps that llvm-objcopy runs.
#pragma once

#include <string>

#include "rules/recipe.h"

namespace kgen {

// Drops what a loader never reads from a code object.
Recipe strip_code_object(const Toolchain& toolchain);

}  // namespace kgen
