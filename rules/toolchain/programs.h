// The programs of one LLVM: where each is, and what it is made of.
#pragma once

#include <array>
#include <string>

#include "rules/toolchain/compiler.h"
#include "rules/toolchain/survey.h"
#include "rules/toolchain/wishes.h"

namespace kgen {

using Programs = std::array<Program, tool_names.size()>;

// Each comes from `--tool` or else from `llvm_root`/bin. Leaves the identities 0.
Programs locate_programs(Survey& survey, const ToolchainOptions& options, const Compiler& compiler,
                         const std::string& llvm_root);

// Watches the programs and their shared libraries, and fills in the identities.
void watch_programs(Survey& survey, const Compiler& compiler, Programs& programs);
// Notices a newer GCC beside `installation`, which may be empty: clang takes its C++ library.
void watch_gcc(Survey& survey, const std::string& installation);

}  // namespace kgen
