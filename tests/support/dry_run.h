// From the text of a project file to its manifest, with an imagined toolchain: no process is
// started and nothing is written.
#pragma once

#include <string>

#include "generator/project/project.h"

namespace kgen::test {

// A complete LLVM 19 and ROCm under `root`, where no file needs to exist. It knows gfx900, gfx906,
// gfx908, gfx90a, gfx942, gfx1030, gfx1031, gfx1100 and three generic targets, and has device
// libraries for all but gfx942.
Toolchain imagined_toolchain(const std::string& root);

struct DryRun {
  // Empty after an error.
  std::string manifest;
  // As stderr would show them, with files named from the project's folder.
  std::string messages;
  size_t errors = 0;
  // Those among them that lack a place or a hint.
  size_t bare_errors = 0;
};

// `yaml` stands for kgen.yaml in the absolute `folder`, and the build folder is its `out`.
DryRun dry_run(const std::string& folder, const std::string& yaml, const Toolchain& toolchain,
               Choices choices = {});

}  // namespace kgen::test
