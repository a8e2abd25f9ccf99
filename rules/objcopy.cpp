#include "rules/objcopy.h"

namespace kgen {

Recipe strip_code_object(const Toolchain& toolchain) {
  Recipe recipe = recipe_for(Tool::objcopy, "STRIP", toolchain);
  recipe.action = "code-object";
  recipe.add({"--strip-debug", "--discard-all", "--strip-symbol=_DYNAMIC",
              "--remove-section=.comment", "--remove-section=.AMDGPU.gpr_maximums"});
  return recipe.reads_inputs().add("", Slot::output);
}

}  // namespace kgen
