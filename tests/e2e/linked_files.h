// What the loader reads in a program or a shared library, and an SDK that is not the system's.
#pragma once

#include "rules/base/paths.h"
#include "tests/support/workspace.h"

namespace kgen::test {

// The texts in brackets on the lines of `readelf -d` that hold `tag`.
inline Strings dynamic_entries(const Folder& folder, const std::string& file,
                               std::string_view tag) {
  Strings texts;
  for (const std::string& line : split(folder.must({"readelf", "-d", file}), "\n")) {
    if (contains(line, tag)) texts.push_back(split(line, "[]").at(1));
  }
  return texts;
}

inline std::string run_path(const Folder& folder, const std::string& file) {
  return join(dynamic_entries(folder, file, "PATH)"), " ");
}

// The current SDK has no runtime to link against, so a copy of it in `sdk` borrows the stock one.
// Returns the option that chooses it.
inline std::string make_sdk_with_runtime(const Folder& folder) {
  folder.must({"sh", "-c",
               "mkdir -p sdk/lib && ln -s \"$0\"/* sdk && ln -s /usr/lib/*/libamdhip64.so* sdk/lib",
               std::string(parent_of(current().llvm_root))});
  return "--rocm-path=" + folder.path("sdk");
}

}  // namespace kgen::test
