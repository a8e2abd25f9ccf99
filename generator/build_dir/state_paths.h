// The names of kgen's own files in a build folder.
#pragma once

#include <string>
#include <string_view>

#include "rules/base/paths.h"

namespace kgen {

// Under `.kgen`. A folder's ends in a slash.
struct StatePath {
  // From the build folder.
  std::string_view text;

  std::string in(std::string_view build_dir) const { return join_path(build_dir, text); }
  bool holds(std::string_view path_from_build_dir) const {
    return path_from_build_dir.starts_with(text);
  }
};

namespace state {
inline constexpr StatePath folder{".kgen/"};
// The folders of the build.
inline constexpr StatePath layout{".kgen/layout"};
// The command that generates it.
inline constexpr StatePath options{".kgen/options"};
// The files that are kgen's to delete.
inline constexpr StatePath outputs{".kgen/outputs"};
// What the generator read and sought.
inline constexpr StatePath generator_inputs{".kgen/generator-inputs"};
// What the last check saw.
inline constexpr StatePath index{".kgen/index"};
// The answers of the toolchain and its driver.
inline constexpr StatePath toolchains{".kgen/toolchains"};
// Inputs that generation writes.
inline constexpr StatePath files{".kgen/files/"};
// The results of steps on the way to an output.
inline constexpr StatePath objects{".kgen/obj/"};
// What each step last read and wrote.
inline constexpr StatePath records{".kgen/records/"};
// Input manifests.
inline constexpr StatePath inputs{".kgen/inputs/"};
// What steps have learnt of the toolchain's headers.
inline constexpr StatePath system_headers{".kgen/system-headers/"};
// Tokens that stand for a step's present depfile.
inline constexpr StatePath lists{".kgen/lists/"};
// Links to the files that a depfile cannot name.
inline constexpr StatePath links{".kgen/links/"};
// A link to a project whose path clang cannot strip.
inline constexpr StatePath source_link{".kgen/source"};
inline constexpr StatePath temporaries{".kgen/tmp/"};
inline constexpr StatePath locks{".kgen/locks"};
inline constexpr StatePath precompiled{".kgen/pch/"};
// Which compile should try which precompiled header.
inline constexpr StatePath precompiled_plan{".kgen/pch-plan"};
inline constexpr StatePath cache_lookups{".kgen/cache-lookup/"};
inline constexpr StatePath llvm_builds{".kgen/llvm/"};
// The plain build of `kgen verify`.
inline constexpr StatePath verify{".kgen/verify"};
// These are never made. They stand in the manifest or in a depfile to steer Ninja.
inline constexpr StatePath always{".kgen/always"};
inline constexpr StatePath installing{".kgen/installing"};
inline constexpr StatePath hidden{".kgen/hidden-"};
inline constexpr StatePath changed_during_step{".kgen/changed-during-the-step"};
}  // namespace state

// Beside an output, while its step runs.
inline constexpr std::string_view depfile_suffix = ".kgen-deps";
inline constexpr std::string_view response_file_suffix = ".kgen-arguments";

}  // namespace kgen
