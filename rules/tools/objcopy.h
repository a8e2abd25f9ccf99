// The steps that llvm-objcopy runs.
#pragma once

#include <string>

#include "rules/tools/recipe.h"

namespace kgen {

// Drops what a loader never reads from a code object.
Recipe strip_code_object(const Toolchain& toolchain);
// Gives an object's offload entries a section of their own, which only its own wrapper walks.
Recipe rename_offload_entries(const Toolchain& toolchain, const std::string& suffix);

}  // namespace kgen
