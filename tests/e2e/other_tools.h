// The programs that tests/fetch-conda-tools installs. A case that uses one must be listed in
// tests/CMakeLists.txt, so that it is skipped on a machine without them.
#pragma once

#include <string>

#include "rules/base/process.h"

namespace kgen::test {

inline std::string conda_tool(const std::string& package, const std::string& program) {
  const std::string chosen = environment_variable("KGEN_TEST_TOOLS");
  return (chosen.empty() ? "/opt/kgen-tools" : chosen) + "/" + package + "/bin/" + program;
}

// Those in KGEN_NINJAS, which tests/with-conda-tools sets to the oldest that kgen supports and the
// newest. Otherwise just the installed one.
inline Strings every_ninja() {
  const Strings chosen = split(environment_variable("KGEN_NINJAS"), ":");
  return chosen.empty() ? Strings{find_program("ninja").value_or("ninja")} : chosen;
}

}  // namespace kgen::test
