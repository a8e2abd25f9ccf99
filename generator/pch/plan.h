// What the planner sees of precompiled headers, and of splitting a compile.
#pragma once

#include <array>
#include <set>
#include "generator/graph/graph_builder.h"
#include "generator/pch/leading_includes.h"

namespace kgen {

class ShortcutPlanner {
 public:
  explicit ShortcutPlanner(GraphBuilder& builder)
      : builder_(builder), scanner_(builder.layout.ninja_dir, builder.layout.system_dirs) {}

  // Fills in the shortcuts that it may take, unless it has an obstacle already.
  void examine(Compilation& compilation, Emit emit, bool has_generated_headers);
  // Once every compile is in the graph.
  void add_steps();
  // Once the graph is whole: tells each compile which header to try.
  void add_table();

 private:
  bool has_room_for_debug(const CompileOptions& options);

  GraphBuilder& builder_;
  IncludeScanner scanner_;
  // Of the device passes, and of the host passes.
  std::array<std::set<Hash>, 2> debug_flags_;
};

}  // namespace kgen
