#include "rules/tools/opt.h"

#include <fmt/format.h>

#include "rules/amdgpu/target_id.h"

namespace kgen {

Recipe optimise(const Toolchain& toolchain, const std::string& level, const Strings& flags) {
  Recipe recipe = recipe_for(Tool::opt, "OPT", toolchain);
  // opt takes one pipeline only.
  const bool has_pipeline = std::ranges::any_of(flags, [](const std::string& flag) {
    return flag.starts_with("-passes") || flag.starts_with("--passes") ||
           (flag.size() == 3 && flag.starts_with("-O"));
  });
  if (!has_pipeline) recipe.add({"-O" + level});
  recipe.add({fmt::format("-mtriple={}", device_triple)}).add("-mcpu=", Slot::chip);
  return recipe.add(flags).reads_inputs().writes_output();
}

Recipe keep_uncalled(const Toolchain& toolchain) {
  Recipe recipe = recipe_for(Tool::opt, "KEEP", toolchain);
  recipe.action = "keep-uncalled";
  return recipe.reads_inputs().writes_output();
}

}  // namespace kgen
