// Turns a project into the graph of steps that builds it.
#pragma once

#include <string>

#include "generator/build_dir/layout.h"
#include "generator/graph/graph.h"
#include "rules/tools/driver.h"

namespace kgen {

struct PlanOptions {
  // Why the manifest cannot name a path, or "".
  std::string (*path_problem)(std::string_view) = nullptr;
  Driver* driver = nullptr;
  bool plain = false;
  // For the heavy sources that have no `partitions` of their own.
  int partitions = 1;
  // Where a `command`'s program is looked for.
  std::string program_path;
  // Absolute build folders of CI jobs.
  Strings join;
  // As the user wrote it.
  std::string launcher;
  bool remote = false;
  // Equal for builds of one description under the same options and variant.
  Hash description_hash = 0;
  // For `kgen verify`: the compiled targets are built once more under this prefix, by as few clang
  // calls as can be. What the other targets make is taken as it is.
  std::string reference_folder;
  // For `kgen describe`: the target whose commands must have its own settings as their origins.
  std::string described;
};

// Throws Reported when there are errors.
Graph plan_build(const Project& project, const Toolchain& toolchain, const Layout& layout,
                 const PlanOptions& options, Diagnostics& diagnostics);

}  // namespace kgen
