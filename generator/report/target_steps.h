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
};

struct TargetStep {
  const Step* step = nullptr;
  // The source that it works on, as this target lists it; null for a step that spans sources.
  const Source* source = nullptr;
  // The compile of that source.
  const Compilation* compilation = nullptr;
};

// Each after those that it reads. They include the steps that the target shares with others, and
// end at other targets' outputs.
std::vector<TargetStep> steps_of(const Target& target, const Graph& graph);

std::vector<TracedArgument> trace_command(const TargetStep& entry, const Target& target,
                                          const Layout& layout);

}  // namespace kgen
