// Decides, as a compile starts, whether a precompiled header still means what its source does.
#pragma once

#include <string>
#include <string_view>

#include "generator/exec/step_run.h"

namespace kgen {

// A precompiled header holds absolute paths. Through this one they are the same in every checkout,
// and say how the plain command would have spelled them.
inline constexpr std::string_view own_folder = "/proc/self/cwd/";

// The planned header, or the nearest one that it builds on, that fits the step; "" when none does.
std::string fitting_precompiled(const StepRun& step);

// Makes `command` see its folder as `own_folder`, and start from the header at `path` if one is
// given. Returns the environment to run it in.
Strings prepare_for_precompiled(Strings& command, const std::string& path);

// Compiler messages as they would read without a precompiled header. `source` may be "".
std::string without_precompiled_paths(const std::string& messages, const std::string& source);

}  // namespace kgen
