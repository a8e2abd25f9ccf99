// Where the program under test and the two test toolchains are.
#pragma once

#include <string>
#include <vector>

#include "rules/base/text.h"

namespace kgen::test {

struct TestToolchain {
  std::string name;
  // What selects it on kgen's command line.
  Strings options;
  std::string llvm_root;
  // What a hand-written clang command needs for HIP and for the device libraries.
  Strings hip_flags;
  Strings device_library_flags;

  std::string tool(const std::string& program) const { return llvm_root + "/bin/" + program; }
};

// Debian 12's LLVM 19 and HIP 5.2, with the runtime library.
const TestToolchain& stock();
// LLVM 22 and HIP 6.4, without a runtime library.
const TestToolchain& current();
const std::vector<TestToolchain>& both_toolchains();

std::string kgen_program();
std::string source_dir();
std::string binary_dir();

}  // namespace kgen::test
