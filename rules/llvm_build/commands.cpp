// Spells the CMake calls of an LLVM build.
#include "rules/llvm_build/commands.h"

#include "rules/base/paths.h"
#include "rules/llvm_build/selection.h"

namespace kgen {

std::vector<Strings> llvm_configure_commands(const LlvmBuild& build,
                                             const LlvmBuildPlaces& places) {
  // `cmake --fresh` would leave the runtimes' builds, which have caches of their own.
  return {
      {places.cmake, "-E", "rm", "-rf", join_path(places.build_folder, "CMakeCache.txt"),
       join_path(places.build_folder, "runtimes")},
      {places.cmake, "-G", "Ninja", "-C", places.cache_file, "-S", join_path(build.source, "llvm"),
       "-B", places.build_folder, "-DCMAKE_INSTALL_PREFIX:PATH=" + places.llvm_root()}};
}

std::vector<Strings> llvm_install_commands(const LlvmBuild& build, const LlvmSource& source,
                                           const LlvmBuildPlaces& places) {
  // A DESTDIR is meant for the outer build's install step, and would divert this one.
  Strings install{places.cmake,        "-E",      "env", "--unset=DESTDIR", places.cmake, "--build",
                  places.build_folder, "--target"};
  append(install, install_targets(build, source));
  return {{places.cmake, "-E", "rm", "-rf", places.llvm_root()}, install};
}

}  // namespace kgen
