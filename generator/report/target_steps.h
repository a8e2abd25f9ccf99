// The steps of one target, and where the arguments of each were written.
#pragma once

#include <string>
#include <vector>

#include "generator/build_dir/layout.h"
#include "generator/graph/graph.h"

namespace kgen {

struct TracedArgument {
  std::string text;
  // Empty for an argument that kgen adds by itself.
  std::string_view key;
  // Without a file when it is from the command line.
  Location where;
  bool is_from_driver = false;
};

struct TargetStep {
  const Step* step = nullptr;
  // The same as this target has planned it, which differs in its origins when it is shared.
  const Step* own = nullptr;
};

// Each after those that it reads. They include the steps that the target shares with others, and
// end at other targets' outputs.
std::vector<TargetStep> steps_of(const Target& target, const Graph& graph);

std::vector<TracedArgument> trace_command(const TargetStep& entry);

}  // namespace kgen
