// Says how two builds of one file differ, in terms of kernels, functions and variables.
#pragma once

#include "rules/toolchain/toolchain.h"

namespace kgen {

// Takes code objects, bundles and host objects; any other file is compared as bytes. One sentence
// for each difference, in which "the plain build" is `reference`.
Strings code_differences(const Toolchain& toolchain, const std::string& built,
                         const std::string& reference);

}  // namespace kgen
