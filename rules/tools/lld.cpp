#include "rules/tools/lld.h"

#include "rules/base/paths.h"
#include "rules/tools/flags.h"

namespace kgen {
namespace {

Recipe lld(const Toolchain& toolchain, std::string_view title) {
  Recipe recipe = recipe_for(Tool::lld, title, toolchain);
  if (file_name_of(toolchain.path(Tool::lld)).starts_with("lld")) recipe.add({"-flavor", "gnu"});
  return recipe;
}

void add_plain_arguments(Recipe& recipe, const DeviceLinkOptions& options) {
  for (const std::string& word : options.plain_arguments) {
    if (options.hip_only ||
        !is_listed(word, "-plugin-opt=-amdgpu-internalize-symbols --lto-partitions=*")) {
      recipe.add({word});
    }
  }
  // Otherwise LTO drops a kernel that is not exported, before its descriptor exists.
  if (options.lto && !options.hip_only) recipe.add({"--undefined-glob=*"});
}

}  // namespace

Recipe link_code_object(const Toolchain& toolchain, const DeviceLinkOptions& options) {
  Recipe recipe = lld(toolchain, options.lto ? "LTO" : "LLD");
  recipe.action = "link";
  recipe.options.emplace_back("dependency-flag=");
  recipe.add({"-m", "elf64_amdgpu", "--no-undefined", "-shared"});
  if (!options.side_folder.empty()) recipe.options.push_back("side-files=" + options.side_folder);
  add_plain_arguments(recipe, options);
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

Strings without_lto_arguments(const Strings& arguments) {
  Strings kept;
  for (const Strings& group : group_flags(arguments)) {
    if (!is_listed(group[0], "-plugin-opt=* --lto-* -mllvm -save-temps --save-temps"))
      append(kept, group);
  }
  return kept;
}

Recipe join_host_objects(const Toolchain& toolchain) {
  return lld(toolchain, "JOIN").add({"-r"}).reads_inputs().writes_output();
}

}  // namespace kgen
