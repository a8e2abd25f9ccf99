#include "rules/tools/llvm_link.h"

namespace kgen {

Recipe link_bitcode(const Toolchain& toolchain) {
  return recipe_for(Tool::llvm_link, "LLVM-LINK", FileType::bitcode, Work::light, toolchain)
      .reads_inputs()
      .writes_output();
}

Recipe link_needed_bitcode(const Toolchain& toolchain) {
  return link_bitcode(toolchain).add({"--only-needed", "--internalize"});
}

Recipe anchor_kernels(const Toolchain& toolchain) {
  Recipe recipe = recipe_for(Tool::llvm_link, "KERNELS", FileType::ir_text, Work::open, toolchain);
  return recipe.add({"-S"}).reads_inputs().writes_output();
}

}  // namespace kgen
