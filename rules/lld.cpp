#include "rules/lld.h"

#include "rules/system/paths.h"

namespace kgen {
namespace {

Recipe lld(const Toolchain& toolchain, std::string_view title) {
  Recipe recipe = recipe_for(Tool::lld, title, toolchain);
  if (file_name_of(toolchain.path(Tool::lld)).starts_with("lld")) recipe.add({"-flavor", "gnu"});
  return recipe;
}

void add_lto(Recipe& recipe, const Toolchain& toolchain, const DeviceLinkOptions& options) {
  const int llvm = toolchain.llvm_version[0];
  const std::string level =
      options.optimize == "s" || options.optimize == "z" ? "2" : options.optimize;
  // Without it, lld labels the file gfx700.
  recipe.add("-plugin-opt=mcpu=", Slot::chip).add({"-plugin-opt=O" + level});
  if (llvm >= 17) recipe.add({"--lto-CGO" + level});
  if (options.hip_only) {
    recipe.add({"-plugin-opt=-amdgpu-internalize-symbols"});
    if (llvm >= 21) recipe.add({"--lto-partitions=8"});
  } else {
    // Otherwise LTO drops a kernel that is not exported, before its descriptor exists.
    recipe.add({"--undefined-glob=*"});
  }
  if (options.features_of != nullptr) {
    for (const auto& [name, on] : options.features_of->features) {
      recipe.add({std::string("-plugin-opt=-mattr=") + (on ? "+" : "-") + name});
    }
  }
  for (const std::string& option : options.llvm_options) recipe.add({"-mllvm", option});
}

}  // namespace

Recipe link_code_object(const Toolchain& toolchain, const DeviceLinkOptions& options) {
  Recipe recipe = lld(toolchain, options.lto ? "LTO" : "LLD");
  recipe.action = "link";
  recipe.options.emplace_back("dependency-flag=");
  recipe.add({"-m", "elf64_amdgpu", "--no-undefined", "-shared"});
  if (options.lto) add_lto(recipe, toolchain, options);
  // Starting threads takes longer than what they would share, except for HIP's partitions.
  if (!options.hip_only) recipe.add({"--threads=1"});
  if (options.collect_garbage) recipe.add({"--gc-sections"});
  if (!options.version_script.empty()) recipe.add({"--version-script=" + options.version_script});
  recipe.reads_inputs().writes_output();
  for (const std::string& flag : options.flags) {
    if (flag == "-Xlinker") continue;
    recipe.add(flag.starts_with("-Wl,") ? split(flag.substr(4), ",") : Strings{flag});
  }
  return recipe;
}

Recipe join_host_objects(const Toolchain& toolchain) {
  return lld(toolchain, "JOIN").add({"-r"}).reads_inputs().writes_output();
}

}  // namespace kgen
