// Refuses a code object whose printf would print nothing, or the wrong format.
#pragma once

#include "rules/amdgpu/code_object.h"
#include "rules/base/failure.h"

namespace kgen {

void check_printf(const std::string& bytes, const CodeObject& object, bool has_opencl);
// For OpenCL whose calls the compiler has not expanded.
Failure unexpanded_printf();

}  // namespace kgen
