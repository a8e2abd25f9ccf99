// The ROCm device libraries: finding them, and checking that a compiler can use them.
#pragma once

#include <string>

#include "rules/toolchain/compiler.h"
#include "rules/toolchain/probe_log.h"

namespace kgen {

// Takes the first of `places` that holds any. Runs nothing, and leaves the identity 0.
DeviceLibraries locate_device_libraries(ProbeLog& log, const Strings& places);
bool has_library_for(const DeviceLibraries& libraries, const std::string& chip);
// The flags of a device-only HIP compile that links them, for a chip that they serve.
Strings trial_flags(const DeviceLibraries& libraries, const Compiler& compiler);
// Compiles against them, and returns them with the problem or with the fixes that this shows.
DeviceLibraries try_device_libraries(DeviceLibraries libraries, const Compiler& compiler);
// Watches each library, and fills in the identity.
void watch_device_libraries(ProbeLog& log, DeviceLibraries& libraries);

}  // namespace kgen
