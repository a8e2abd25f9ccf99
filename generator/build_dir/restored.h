// A build folder that was copied or restored has other mtimes than Ninja left it with.
#pragma once

#include "generator/build_dir/layout.h"

namespace kgen {

// Undoes what would keep a step from running, or from ever being up to date. It runs in Ninja's
// folder.
void repair_after_restore(const Layout& layout);

}  // namespace kgen
