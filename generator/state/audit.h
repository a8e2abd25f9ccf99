// Removes the outputs that are stale in a way that Ninja cannot see.
#pragma once

#include "generator/state/layout.h"

namespace kgen {

// Runs while Ninja brings its manifest up to date, so the build that follows makes them anew.
// `added_files` are absolute.
void audit_outputs(const Layout& layout, const Strings& added_files);

}  // namespace kgen
