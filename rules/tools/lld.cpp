#include "rules/tools/lld.h"

#include "rules/base/paths.h"
#include "rules/tools/flags.h"

namespace kgen {
namespace {

Recipe lld(const Toolchain& toolchain, std::string_view title, FileType makes, Work work) {
  Recipe recipe = recipe_for(Tool::lld, title, makes, work, toolchain);
  if (file_name_of(toolchain.path(Tool::lld)).starts_with("lld")) recipe.add({"-flavor", "gnu"});
  return recipe;
}

void add_plain_arguments(Recipe& recipe, const DeviceLinkOptions& options) {
  for (const std::string& word : options.plain_arguments) {
    if (options.hip_only ||
        !is_listed(word, "-plugin-opt=-amdgpu-internalize-symbols --lto-partitions=*")) {
      recipe.add({word}, from_driver);
    }
  }
  // Otherwise LTO drops a kernel that is not exported, before its descriptor exists.
  if (options.lto && !options.hip_only) recipe.add({"--undefined-glob=*"});
}

}  // namespace

Recipe link_code_object(const Toolchain& toolchain, const DeviceLinkOptions& options) {
  // The user's flags may make the linker search for files.
  const Work work = !options.flags.words().empty() ? Work::open
                    : options.lto                  ? Work::heavy
                                                   : Work::light;
  Recipe recipe = lld(toolchain, options.lto ? "LTO" : "LLD", FileType::code_object, work);
  recipe.dependency_flag = DependencyFlag::direct;
  recipe.add({"-m", "elf64_amdgpu", "--no-undefined", "-shared"});
  recipe.side_folder = options.side_folder;
  add_plain_arguments(recipe, options);
  // Starting threads takes longer than what they would share, except for HIP's partitions.
  if (!options.hip_only) recipe.add({"--threads=1"});
  if (options.collect_garbage) recipe.add({"--gc-sections"}, options.minimize);
  if (!options.version_script.empty())
    recipe.add({"--version-script=" + options.version_script}, options.minimize);
  recipe.reads_inputs().writes_output();
  for (size_t index = 0; index < options.flags.words().size(); ++index) {
    const std::string& flag = options.flags.words()[index];
    if (flag == "-Xlinker") continue;
    recipe.add(flag.starts_with("-Wl,") ? split(flag.substr(4), ",") : Strings{flag},
               options.flags.origin(index));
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
  return lld(toolchain, "JOIN", FileType::host_object, Work::open)
      .add({"-r", "--whole-archive"})
      .reads_inputs()
      .writes_output();
}

}  // namespace kgen
