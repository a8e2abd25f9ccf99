#include "rules/tools/opt.h"

#include <fmt/format.h>

#include "rules/amdgpu/target_id.h"

namespace kgen {

Recipe optimise(const Toolchain& toolchain, const PlainCall& call, const Flags& flags) {
  Recipe recipe = recipe_for(Tool::opt, "OPT", FileType::bitcode, Work::heavy, toolchain);
  // opt takes one pipeline only.
  const bool has_pipeline = std::ranges::any_of(flags.words(), [](const std::string& flag) {
    return flag.starts_with("-passes") || flag.starts_with("--passes") ||
           (flag.size() == 3 && flag.starts_with("-O"));
  });
  if (!has_pipeline) recipe.add({"-O" + call.optimisation_level()}, from_driver);
  recipe.add({fmt::format("-mtriple={}", device_triple)}).add_slot("-mcpu=", Slot::chip);
  return recipe.add(call.llvm_options(), from_driver)
      .add_flags(flags)
      .reads_inputs()
      .writes_output();
}

Recipe keep_uncalled(const Toolchain& toolchain) {
  Recipe recipe = recipe_for(Tool::opt, "KEEP", FileType::bitcode, Work::open, toolchain);
  return recipe.reads_inputs().writes_output();
}

}  // namespace kgen
