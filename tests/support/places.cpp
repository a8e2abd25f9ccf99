#include "tests/support/places.h"

namespace kgen::test {

const std::vector<TestToolchain>& both_toolchains() {
  const std::string sdk = KGEN_TEST_SDK;
  static const std::vector<TestToolchain> toolchains{
      {.name = "stock",
       .options = {"--rocm-path=/usr", "--llvm-path=/usr/lib/llvm-19"},
       .llvm_root = "/usr/lib/llvm-19",
       .hip_flags = {"--rocm-path=/usr"},
       .device_library_flags = {"--rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode",
                                "-mcode-object-version=5"}},
      {.name = "current",
       .options = {"--rocm-path=" + sdk},
       .llvm_root = sdk + "/llvm",
       .hip_flags = {"--rocm-path=" + sdk, "-isystem", sdk + "/include"},
       .device_library_flags = {"--rocm-device-lib-path=" + sdk + "/amdgcn/bitcode"}}};
  return toolchains;
}

const TestToolchain& stock() { return both_toolchains()[0]; }
const TestToolchain& current() { return both_toolchains()[1]; }

std::string kgen_program() { return KGEN_PROGRAM; }
std::string source_dir() { return KGEN_SOURCE_DIR; }
std::string binary_dir() { return KGEN_BINARY_DIR; }

}  // namespace kgen::test
