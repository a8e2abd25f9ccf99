// Adds to a graph. It is all that precompiled headers, caches and joins see of the planner.
#pragma once

#include <optional>
#include <unordered_map>

#include "generator/build_dir/layout.h"
#include "generator/graph/graph.h"

namespace kgen {

class GraphBuilder {
 public:
  // `program_path` is the PATH that the build was first generated under.
  GraphBuilder(const Project& project, const Toolchain& toolchain, const Layout& layout,
               std::string program_path)
      : project(project),
        toolchain(toolchain),
        layout(layout),
        program_path_(std::move(program_path)) {}

  const Project& project;
  const Toolchain& toolchain;
  const Layout& layout;
  Graph graph;

  // Returns an equal one that the graph has already, unless `is_private`.
  const Rule* add_rule(Rule rule, bool is_private = false);
  // A file that generation writes.
  std::string constant_file(std::string_view name, std::string_view content);
  std::optional<std::string> find_in_path(const std::string& name);

 private:
  std::string program_path_;
  std::unordered_map<Hash, const Rule*> rules_;
};

}  // namespace kgen
