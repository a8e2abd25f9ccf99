// Small code objects made by plain clang, for tests of what reads them.
#pragma once

#include <string>

#include "tests/support/folder.h"
#include "tests/support/places.h"

namespace kgen::test {

// Compiles `arguments`, which name OpenCL or assembly sources, and returns the bytes of `output`.
inline std::string compile_device_code(const Folder& folder, const std::string& target_id,
                                       const Strings& arguments, const std::string& output,
                                       const TestToolchain& toolchain = current()) {
  Strings argv{toolchain.tool("clang"),
               "--target=amdgcn-amd-amdhsa",
               "-mcpu=" + target_id,
               "-nogpulib",
               "-O2",
               "-o",
               output};
  append(argv, arguments);
  folder.must(argv);
  return folder.read(output);
}

}  // namespace kgen::test
