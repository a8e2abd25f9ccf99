// The commands that configure, build and install LLVM. Each list runs in order.
#pragma once

#include <string>
#include <vector>

#include "rules/llvm_build/llvm_build.h"
#include "rules/llvm_build/source.h"

namespace kgen {

struct LlvmBuildPlaces {
  std::string cmake = "cmake";
  // Holds the text of `llvm_cache_file`.
  std::string cache_file;
  // LLVM's own build tree.
  std::string build_folder;
  // Absolute; what `--rocm-path` takes.
  std::string prefix;

  // Holds bin/clang, and amdgcn/bitcode when the device libraries are built.
  std::string llvm_root() const { return prefix + "/lib/llvm"; }
};

// Forgets every earlier setting, but keeps the objects that the new ones leave valid.
std::vector<Strings> llvm_configure_commands(const LlvmBuild& build, const LlvmBuildPlaces& places);
// Replaces `llvm_root()` with just the chosen parts.
std::vector<Strings> llvm_install_commands(const LlvmBuild& build, const LlvmSource& source,
                                           const LlvmBuildPlaces& places);

}  // namespace kgen
