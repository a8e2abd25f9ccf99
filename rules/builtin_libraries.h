// The device libraries for C and C++, which newer drivers link only for HIP and OpenCL.
#pragma once

#include "rules/target_id.h"
#include "rules/toolchain/toolchain.h"

namespace kgen {

Strings builtin_libraries(const DeviceLibraries& libraries, const TargetId& id,
                          int code_object_version, const Strings& flags);

}  // namespace kgen
