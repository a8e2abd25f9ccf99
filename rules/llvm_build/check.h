// Finds the mistakes in a description of an LLVM build, before CMake ignores or trips on them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rules/llvm_build/llvm_build.h"
#include "rules/llvm_build/source.h"

namespace kgen {

struct LlvmProblem {
  std::string key;
  // The item of a list or map. It lies past those that the user wrote when a default is to blame.
  std::optional<size_t> index;
  std::string message;
  std::string hint;
};

// `build` has its defaults. The cache file and the commands need one without problems.
std::vector<LlvmProblem> check(const LlvmBuild& build, const LlvmSource& source);

}  // namespace kgen
