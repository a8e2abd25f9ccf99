// Flags by which a project chooses parts of its toolchain, such as the GCC for the C++ library.
#pragma once

#include <string>
#include <vector>

#include "rules/toolchain/toolchain.h"

namespace kgen {

// Those among a compile's flags, with their paths made absolute from `working_folder`.
Strings toolchain_flags_among(const Strings& flags, const std::string& working_folder);

// Repeats the trial of the HIP headers under each of `flag_sets`, which may include the empty one.
Toolchain tried_with_project_flags(Toolchain toolchain, const std::vector<Strings>& flag_sets);

}  // namespace kgen
