// The initial cache that configures LLVM: `cmake -C FILE`, on any platform, with or without kgen.
#pragma once

#include <string>

#include "rules/llvm_build/llvm_build.h"
#include "rules/llvm_build/source.h"

namespace kgen {

std::string llvm_cache_file(const LlvmBuild& build, const LlvmSource& source);

}  // namespace kgen
