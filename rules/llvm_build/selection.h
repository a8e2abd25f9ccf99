// Which parts of an LLVM source tree a build configures and installs.
#pragma once

#include "rules/llvm_build/llvm_build.h"
#include "rules/llvm_build/source.h"

namespace kgen {

// Those that the build lists, then those that its other choices depend on.
Strings enabled_projects(const LlvmBuild& build, const LlvmSource& source);
// The install components of the chosen tools and of what they need in order to run.
Strings install_components(const LlvmBuild& build, const LlvmSource& source);
// The targets of LLVM's own build that make and install the chosen parts.
Strings install_targets(const LlvmBuild& build, const LlvmSource& source);

}  // namespace kgen
