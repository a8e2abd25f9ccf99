// The step that llvm-ar runs.
#pragma once

#include "rules/tools/recipe.h"

namespace kgen {

// Appending keeps members that share a name, and `L` takes in the members of other archives.
inline Recipe archive(const Toolchain& toolchain) {
  return recipe_for(Tool::ar, "AR", FileType::archive, Work::open, toolchain)
      .add({"qcsDL"})
      .add_slot("", Slot::output)
      .reads_inputs();
}

}  // namespace kgen
