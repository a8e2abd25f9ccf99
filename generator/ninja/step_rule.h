// The Ninja rule that runs a recipe through `kgen action`.
#pragma once

#include <string>

#include "generator/graph/graph.h"
#include "generator/ninja/syntax.h"

namespace kgen {

// What follows `kgen action` in the rule's command. It reads the variables cuid and also, and
// arch and chip unless it is for one `arch`.
ninja::Expression action_arguments(const Rule& rule, const Toolchain& toolchain,
                                   const std::string& build_dir, const Arch* arch = nullptr);

}  // namespace kgen
