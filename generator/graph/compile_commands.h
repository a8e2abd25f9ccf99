// compile_commands.json: one plain clang command for each source, for editors.
#pragma once

#include <string>

#include "generator/build_dir/layout.h"
#include "generator/graph/graph.h"

namespace kgen {

// A source gets `preferred` if it is built for that, and otherwise its first architecture.
std::string compile_commands_json(const Graph& graph, const Toolchain& toolchain,
                                  const Layout& layout, const Arch* preferred);

}  // namespace kgen
