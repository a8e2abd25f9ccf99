// The programs of LLVM that only kgen's own commands run, and no step does.
#pragma once

#include <string>

#include "rules/toolchain/toolchain.h"

namespace kgen {

// Runs a command as a step would, and returns what it printed. Throws a Failure, after printing
// that, when it fails.
std::string run_llvm(const Strings& command, const std::string& folder = {});

// Such as llvm-objdump: beside the toolchain's clang, or else on the path. Throws a Failure.
std::string llvm_program(const Toolchain& toolchain, const std::string& name);

// As llvm-cxxfilt gives them, or without that program as the C++ library does.
Strings demangle_all(const Toolchain& toolchain, Strings symbols);

}  // namespace kgen
