// LLVM's own Ninja goes by mtimes, and so overlooks a source that has changed but is no newer than
// what was made from it.
#pragma once

#include <string>

#include "rules/base/files.h"

namespace kgen {

// Has each Ninja build under `tree` take what it made since `time` for older than that. It then
// makes again what depends on a file of that mtime or a later one.
void backdate_builds(const std::string& tree, FileTime time);

}  // namespace kgen
