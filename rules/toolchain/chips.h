// Asks clang which chips it knows and which features each has.
#pragma once

#include <string>
#include <vector>

#include "rules/toolchain/toolchain.h"

namespace kgen {

// Empty when clang has no AMDGPU back end. Leaves `has_device_library` false.
std::vector<Chip> probe_chips(const std::string& clang);

}  // namespace kgen
