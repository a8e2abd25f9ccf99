#include "rules/tools/host_link.h"

#include "rules/base/paths.h"
#include "rules/tools/flags.h"

namespace kgen {
namespace {

// Through -Xlinker, since `-Wl,` would split a folder at its commas.
void add_run_path(Recipe& recipe, const Strings& folders) {
  if (!folders.empty()) recipe.add({"-Xlinker", "-rpath", "-Xlinker", join(folders, ":")});
}

}  // namespace

Recipe link_host_code(const Toolchain& toolchain, const HostLinkOptions& options) {
  Recipe recipe = recipe_for(Tool::clang, "LINK", FileType::other, Work::open, toolchain);
  recipe.tools.push_back(Tool::lld);
  recipe.dependency_flag = DependencyFlag::through_driver;
  const auto picks_linker = [](const std::string& flag) {
    return flag.starts_with("-fuse-ld=") || flag.starts_with("--ld-path=");
  };
  recipe.add({"--driver-mode=g++"}).add(options.compile_flags);
  if (std::ranges::none_of(options.flags.words(), picks_linker)) {
    recipe.add({"-fuse-ld=lld", "--ld-path=" + toolchain.path(Tool::lld)});
  }
  if (options.soname.empty()) {
    recipe.reads_inputs();
  } else {
    recipe.add({"-shared", "-Xlinker", "-soname=" + options.soname, "-Wl,--whole-archive"});
    recipe.reads_inputs().add({"-Wl,--no-whole-archive"});
  }
  add_run_path(recipe.writes_output(), options.build_run_path);
  recipe.add_flags(options.flags).add_flags(options.libraries);
  // A program that calls none of it, such as a generator, should start without it.
  if (!toolchain.hip.runtime.empty()) {
    recipe.add({"-Wl,--push-state,--as-needed", toolchain.hip.runtime, "-Wl,--pop-state"});
  }
  add_run_path(recipe, options.run_path);
  return recipe;
}

Strings library_file_names(const std::string& name) {
  if (name.starts_with(':')) return {name.substr(1)};
  return {"lib" + name + ".so", "lib" + name + ".a"};
}

Strings linker_folders(Driver& driver, const Strings& flags) {
  Strings arguments{"--driver-mode=g++", "-x", "c++", std::string(question_source)};
  for (const Strings& group : group_flags(flags)) {
    if (is_listed(group[0], "-L* -Wl,-L* --sysroot* --gcc-* --target=* -m* -stdlib=* -B*")) {
      append(arguments, group);
    }
  }
  const DriverAnswer answer = driver.answer(arguments, Driver::Way::print);
  Strings folders;
  for (const std::string& word : answer.jobs.empty() ? Strings() : answer.jobs.back()) {
    if (word.starts_with("-L/")) append_new(folders, absolute_path(word.substr(2)));
  }
  return folders;
}

}  // namespace kgen
