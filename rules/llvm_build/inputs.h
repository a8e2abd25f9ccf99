// The source files that an LLVM build may read, on which the steps that run it depend.
#pragma once

#include <string>

#include "rules/llvm_build/llvm_build.h"

namespace kgen {

struct LlvmInputs {
  // CMake's files. An edit calls for configuring anew, or a changed default would stay cached.
  Strings configure;
  // Every file and folder.
  Strings build;
};

// Walks the source tree and the external projects, since LLVM's own Ninja knows nothing of what
// the runtimes' nested builds read. `output_folder` is absolute, and is left out.
LlvmInputs llvm_inputs(const LlvmBuild& build, const std::string& output_folder);

}  // namespace kgen
