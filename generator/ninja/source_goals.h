// A Ninja goal for each source, which runs all its passes.
#pragma once

#include "generator/build_dir/layout.h"
#include "generator/graph/graph.h"
#include "generator/ninja/syntax.h"

namespace kgen {

// Call it before any step is written: `ninja SOURCE^` builds the first edge that reads the source.
// Returns the goals' names.
Strings write_source_goals(ninja::Writer& writer, const Graph& graph, const Project& project,
                           const Layout& layout);

}  // namespace kgen
