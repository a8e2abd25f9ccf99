#include "rules/tools/objcopy.h"

namespace kgen {

Recipe strip_code_object(const Toolchain& toolchain) {
  Recipe recipe = recipe_for(Tool::objcopy, "STRIP", FileType::code_object, Work::light, toolchain);
  recipe.add({"--strip-debug", "--discard-all", "--strip-symbol=_DYNAMIC",
              "--remove-section=.comment", "--remove-section=.AMDGPU.gpr_maximums"});
  return recipe.reads_inputs().add_slot("", Slot::output);
}

Recipe rename_offload_entries(const Toolchain& toolchain, const std::string& suffix) {
  Recipe recipe = recipe_for(Tool::objcopy, "RENAME", FileType::host_object, Work::open, toolchain);
  const auto rename = [&](const std::string& flag, const std::string& name) {
    recipe.add({flag + "=" + name + "=" + name + "_" + suffix});
  };
  rename("--rename-section", "llvm_offload_entries");
  rename("--redefine-sym", "__start_llvm_offload_entries");
  rename("--redefine-sym", "__stop_llvm_offload_entries");
  return recipe.reads_inputs().add_slot("", Slot::output);
}

}  // namespace kgen
