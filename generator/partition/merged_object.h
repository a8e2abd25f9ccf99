// The relocatable object that `ld.lld -r` makes of a module's parts.
#pragma once

#include <string>
#include <string_view>

#include "rules/amdgpu/elf.h"

namespace kgen {

// Gives it one metadata note for all kernels in place of one for each part, since the runtime
// refuses a second table of printf's formats. Marks it for `is_partitioned`.
std::string finish_merged_object(std::string_view bytes);

// Whether such an object went into this code object.
bool is_partitioned(const ElfFile& code_object);

}  // namespace kgen
