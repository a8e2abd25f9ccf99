#include "rules/tools/host_link.h"

#include "rules/base/paths.h"

namespace kgen {

Recipe link_program(const Toolchain& toolchain, const Strings& compile_flags, const Flags& flags,
                    const std::string& runtime) {
  Recipe recipe = recipe_for(Tool::clang, "LINK", FileType::other, Work::open, toolchain);
  recipe.tools.push_back(Tool::lld);
  recipe.dependency_flag = DependencyFlag::through_driver;
  const auto picks_linker = [](const std::string& flag) {
    return flag.starts_with("-fuse-ld=") || flag.starts_with("--ld-path=");
  };
  recipe.add({"--driver-mode=g++"}).add(compile_flags);
  if (std::ranges::none_of(flags.words(), picks_linker)) {
    recipe.add({"-fuse-ld=lld", "--ld-path=" + toolchain.path(Tool::lld)});
  }
  recipe.reads_inputs().writes_output().add_flags(flags);
  if (runtime.empty()) return recipe;
  // A program that calls none of it, such as a generator, should start without it.
  recipe.add({"-Wl,--push-state,--as-needed", runtime, "-Wl,--pop-state"});
  const std::string folder(parent_of(runtime));
  if (!folder.starts_with("/usr/lib")) recipe.add({"-Xlinker", "-rpath", "-Xlinker", folder});
  return recipe;
}

}  // namespace kgen
