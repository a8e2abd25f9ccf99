// Learns from the compilers what each of a build's commands means.
#pragma once

#include "generator/adopt/compiler_answers.h"

namespace kgen {

// Fills in the rest of each ForeignCommand, with one question for each shape. Drops the compiles
// that turn out not to be HIP, and gives the others their commands' obstacles.
void ask_compilers(ForeignBuild& build, CompilerAnswers& answers);

// The parts that a command compiles with, as kgen's options name them. Those that it does not use
// are empty.
struct ForeignToolchain {
  std::string llvm_path;
  std::string rocm_path;
  std::string device_lib_path;

  auto operator<=>(const ForeignToolchain&) const = default;
};

ForeignToolchain toolchain_of(const ForeignCommand& command, const std::string& folder);

}  // namespace kgen
