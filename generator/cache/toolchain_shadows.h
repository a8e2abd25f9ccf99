// What a compiler cache's key must say about the toolchain's headers that a compile did not read.
// Every compile passes over some, and a key that named those would need the compile's list of
// headers first, and so a second call for every hit.
#pragma once

#include <string>

#include "generator/exec/step_run.h"

namespace kgen {

class ToolchainShadows {
 public:
  ToolchainShadows(const StepRun& step, const Strings& implied_folders);

  // The toolchain's headers whose name another search folder answers too. Known before the compile.
  const Strings& contested() const { return contested_; }
  // The others that a directive in the step's files would reach, though the step did not read
  // them. An ordinary compile has none.
  Strings reachable_but_unread(const StepRun& step) const;

 private:
  struct Folder {
    std::string path;
    bool is_toolchain = false;
  };

  void find_contested(const std::vector<Folder>& folders, int depth);

  // By their real paths.
  std::vector<Folder> search_folders_;
  Strings contested_;
};

}  // namespace kgen
