// Chooses which headers to precompile for the HIP compiles of a graph.
#pragma once

#include "generator/graph/graph_builder.h"
#include "generator/pch/leading_includes.h"

namespace kgen {

// For each architecture, and for the host.
inline constexpr size_t most_precompiled_headers = 32;

// A compile's flags: those that all users of a precompiled header have alike, and the rest.
struct SharedFlags {
  Strings fixed;
  Strings floating;

  static SharedFlags of(const CompileOptions& options);
};

// Adds the steps, points each compile at one, and sets the order in which compiles start.
void plan_precompiled_headers(GraphBuilder& builder, IncludeScanner& scanner);

}  // namespace kgen
