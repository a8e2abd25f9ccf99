// The steps that lld runs.
#pragma once

#include <string>

#include "rules/amdgpu/target_id.h"
#include "rules/tools/recipe.h"

namespace kgen {

struct DeviceLinkOptions {
  // Some inputs are bitcode, so lld generates code.
  bool lto = false;
  // As clang links HIP under -fgpu-rdc: only kernels and what they use survive.
  bool hip_only = false;
  // What the plain call gives the linker, and where that leaves its side files.
  Strings plain_arguments;
  std::string side_folder;
  bool collect_garbage = false;
  std::string version_script;
  // The user's, where `-Wl,` is unwrapped.
  Flags flags;
  // The setting that asks for the version script, if one does.
  Origin minimize;
};

inline constexpr std::string_view descriptors_only_script = "{ global: *.kd; local: *; };";

Recipe link_code_object(const Toolchain& toolchain, const DeviceLinkOptions& options);
// What is left for a link of objects alone.
Strings without_lto_arguments(const Strings& arguments);
// Takes every member of an archive.
Recipe join_host_objects(const Toolchain& toolchain);

}  // namespace kgen
