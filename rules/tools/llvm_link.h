// The steps that llvm-link runs.
#pragma once

#include "rules/tools/recipe.h"

namespace kgen {

Recipe link_bitcode(const Toolchain& toolchain);
// Adds to the first input only what it needs from the others, as internal symbols.
Recipe link_needed_bitcode(const Toolchain& toolchain);
// Writes IR that makes every kernel of the inputs needed, and keeps it external.
Recipe anchor_kernels(const Toolchain& toolchain);

}  // namespace kgen
