// Lays out SDKs as trees of symbolic links to the real tools, and compiles with what is found.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "rules/toolchain/find.h"
#include "tests/support/folder.h"

namespace kgen::test {

// Every `place` is relative to the folder.
class SdkTree : public Folder {
 public:
  // Clears the variables that choose a toolchain, until the tree is destroyed.
  SdkTree();
  ~SdkTree();

  void set_variable(const std::string& name, const std::optional<std::string>& value);
  void link(const std::string& place, const std::string& target) const;
  void add_llvm(const std::string& place, int version) const;
  // The same with a copy of clang, which reads the configuration files in its own folder.
  void add_configurable_llvm(const std::string& place, int version) const;
  // HIP 5.2 or 6.4.
  void add_hip(const std::string& place, int major) const;
  void add_libraries(const std::string& place, const std::string& source) const;

  // Each builds a code object with just the toolchain's flags and checks that it holds the kernel.
  void check_hip(const Toolchain& toolchain, const std::string& chip) const;
  void check_opencl(const Toolchain& toolchain, const std::string& chip) const;
  void check_build(const Toolchain& toolchain, const Strings& arguments) const;

 private:
  std::map<std::string, std::optional<std::string>> saved_variables_;
};

std::string llvm_folder(int version);
// Those of ROCm 5.2, which every supported LLVM reads, and those that need LLVM 21.
std::string old_libraries();
std::string new_libraries();

// Whether a change of `path` has the toolchain searched again.
inline bool observes(const Toolchain& toolchain, const std::string& path) {
  return std::ranges::count(toolchain.observations, path, &Observation::path) > 0;
}

// The message and the hint; "" for no problem.
std::string text_of(const std::optional<Problem>& problem);

}  // namespace kgen::test
