// The step that llvm-offload-wrapper runs, for `rdc` under the new offload driver.
#pragma once

#include "rules/base/files.h"
#include "rules/tools/recipe.h"

namespace kgen {

inline std::string offload_wrapper_path(const Toolchain& toolchain) {
  return toolchain.llvm_root + "/bin/llvm-offload-wrapper";
}

inline std::optional<Problem> offload_wrapper_problem(const Toolchain& toolchain) {
  if (is_file(offload_wrapper_path(toolchain))) return std::nullopt;
  return Problem{
      "under the new offload driver, 'rdc' needs '" + offload_wrapper_path(toolchain) + "'",
      "install it; it comes with LLVM 22 and newer"};
}

// From a bundle to the bitcode of a constructor that registers it.
inline Recipe wrap_bundle(const Toolchain& toolchain, const std::string& host_triple) {
  Recipe recipe{.title = "WRAP", .makes = FileType::bitcode, .tools = {Tool::clang}};
  recipe.add({offload_wrapper_path(toolchain), "--kind=hip", "--triple=" + host_triple});
  return recipe.reads_inputs().writes_output();
}

}  // namespace kgen
