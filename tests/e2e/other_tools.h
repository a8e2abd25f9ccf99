// The programs that tests/fetch-conda-tools installs.
#pragma once

#include <string>

#include "rules/base/process.h"

namespace kgen::test {

inline std::string conda_tool(const std::string& package, const std::string& program) {
  const std::string chosen = environment_variable("KGEN_TEST_TOOLS");
  return (chosen.empty() ? "/opt/kgen-tools" : chosen) + "/" + package + "/bin/" + program;
}

// The oldest that kgen supports, the installed and the newest.
inline Strings every_ninja() {
  return {conda_tool("ninja-1.10", "ninja"), find_program("ninja").value_or("ninja"),
          conda_tool("ninja-1.13", "ninja")};
}

}  // namespace kgen::test
