// How many waves of a kernel fit on one SIMD at a time.
#pragma once

#include <optional>
#include <string_view>

#include "rules/amdgpu/code_object.h"

namespace kgen {

// As its registers and LDS allow when it is launched with its largest workgroup.
// Nothing for a chip without a table.
std::optional<long long> occupancy_of(const Kernel& kernel, std::string_view chip);

}  // namespace kgen
