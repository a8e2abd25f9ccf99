// What the parent of a --subninja build must hold.
#pragma once

#include <string>

#include "generator/build_dir/layout.h"

namespace kgen {

// Adds `manifest`, a path from Ninja's folder, to that folder's list of kgen projects, and returns
// the lines for all of them: Ninja allows only one edge for build.ninja.
std::string parent_instructions(const Layout& layout, const std::string& manifest);

}  // namespace kgen
