// What Ninja passes to `kgen action` for a step.
#pragma once

#include "generator/build_dir/layout.h"
#include "generator/graph/graph.h"

namespace kgen {

// `Record::arguments` is their hash for as long as the step's command stays the same.
Strings arguments_of(const Step& step, const Toolchain& toolchain, const Layout& layout);

}  // namespace kgen
