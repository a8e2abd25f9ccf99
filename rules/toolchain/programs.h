// The programs of one LLVM: where each is, and what it is made of.
#pragma once

#include <array>
#include <string>

#include "rules/toolchain/compiler.h"
#include "rules/toolchain/probe_log.h"
#include "rules/toolchain/search_inputs.h"

namespace kgen {

using Programs = std::array<Program, tool_names.size()>;

// Each comes from `--tool` or else from `llvm_root`/bin. Leaves the identities 0.
Programs locate_programs(ProbeLog& log, const ToolchainOptions& options, const Compiler& compiler,
                         const std::string& llvm_root);

// Watches the programs and their shared libraries, and fills in the identities.
void watch_programs(ProbeLog& log, const Compiler& compiler, Programs& programs);
// Notices a newer GCC beside `installation`, which may be empty: clang takes its C++ library.
void watch_gcc(ProbeLog& log, const std::string& installation);

}  // namespace kgen
