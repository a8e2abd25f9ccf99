// The link of host objects, which clang drives.
#pragma once

#include "rules/tools/driver.h"
#include "rules/tools/recipe.h"

namespace kgen {

struct HostLinkOptions {
  Strings compile_flags;
  // The user's.
  Flags flags;
  Flags libraries;
  // Set for a shared library, which takes every member of an archive among the inputs.
  std::string soname;
  // The run path starts with the first, and ends with the second.
  Strings build_run_path;
  Strings run_path;
};

Recipe link_host_code(const Toolchain& toolchain, const HostLinkOptions& options);

// The files that `-lNAME` stands for, in the order of the linker's search.
Strings library_file_names(const std::string& name);
// The folders in which a link under `flags` seeks them.
Strings linker_folders(Driver& driver, const Strings& flags);

}  // namespace kgen
