// Makes Ninja 1.12 and later start the costliest compiles first.
//
// Those versions start the ready edge with the most edges between it and the goal, and go by the
// manifest's order only among equals. A ladder lengthens a costly compile's way: it is a row of
// edges, its rungs, between that compile's result and the step that reads it. A rung has only
// order-only inputs and an output that kgen has made, so it never runs.
#pragma once

#include <vector>

#include "generator/build_dir/layout.h"
#include "generator/graph/graph.h"

namespace kgen {

struct Ladder {
  // What the first rung waits for, and the step that waits for the last.
  Strings foot;
  const Step* top = nullptr;
  Strings rungs;
};

// None when all compiles seem to cost the same.
std::vector<Ladder> plan_ladders(const Graph& graph, const Layout& layout);

}  // namespace kgen
