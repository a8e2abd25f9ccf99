// What the planner sees of --launcher: which steps go through a compiler cache, and how.
#pragma once

#include "generator/graph/graph_builder.h"

namespace kgen {

struct Launcher {
  // Empty without one.
  Strings words;
  bool is_ccache = false;
  // Whether kgen knows how to store a file of its own in it.
  bool keeps_any_file = false;
};

// `written` is as the user gave it, or "".
Launcher find_launcher(GraphBuilder& builder, const std::string& written);

// Once every other step is in the graph.
void plan_launcher(GraphBuilder& builder, const Launcher& launcher);

}  // namespace kgen
