// Chooses a toolchain from the user's options, the environment and the usual places.
#pragma once

#include <string>
#include <vector>

#include "rules/toolchain/toolchain.h"

namespace kgen {

struct ToolchainRequest {
  std::string rocm_path;
  std::string llvm_path;
  std::string device_lib_path;
  // Each NAME=PATH.
  Strings tools;
  // Set when the arguments are a Toolchain's `pinned_arguments`: the environment has no say.
  bool pinned = false;
  // Folders that keep the results of probing, searched in order.
  Strings cache_folders;
  // The project file, if there is one. The result may then be the one that was last remembered for
  // it, with its `project_flags`.
  std::string project;
};

// A missing or unusable part is a Problem in the result, since the project may not need it.
// An option that names something that is not there throws a Failure. Writes nothing.
Toolchain find_toolchain(const ToolchainRequest& request);

// The same toolchain as `found`, with these `project_flags`. They never change which is chosen.
Toolchain retry_toolchain(const ToolchainRequest& request, Toolchain found,
                          const std::vector<Strings>& project_flags);

// Keeps what `find_toolchain` learned in the request's cache folders, where they can be written.
void remember_toolchain(const ToolchainRequest& request, const Toolchain& toolchain);

// The target IDs of this machine's GPUs, without repeats. Throws a Failure when there is none.
Strings native_target_ids(const Toolchain& toolchain);

// The variables through which the environment would change what clang reads, for
// ProcessOptions::environment: probes and build steps run without them.
Strings toolchain_environment();

}  // namespace kgen
