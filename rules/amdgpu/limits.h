// Holds the kernels of a code object to the ceilings of `limits:`.
#pragma once

#include <map>
#include <string>

#include "rules/amdgpu/code_object.h"

namespace kgen {

// The keys are vgprs, sgprs, spills, lds and scratch. Throws one Failure that lists every excess.
void check_limits(const CodeObject& object, const std::string& target_id,
                  const std::map<std::string, long long>& limits);

}  // namespace kgen
