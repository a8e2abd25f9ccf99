// The link of host objects, which clang drives.
#pragma once

#include "rules/tools/recipe.h"

namespace kgen {

// `runtime` is the HIP runtime library, or "".
Recipe link_program(const Toolchain& toolchain, const Strings& compile_flags, const Flags& flags,
                    const std::string& runtime);

}  // namespace kgen
