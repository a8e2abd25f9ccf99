// Plans another build's compiles as a project, leaving out those that kgen cannot reproduce.
#pragma once

#include "generator/adopt/foreign_compile.h"
#include "generator/cli/options.h"

namespace kgen {

// Writes the project and its build into the folder `name`. Afterwards, kgen builds exactly the
// compiles that have no obstacle, and `build` holds only HIP compiles.
void adopt_compiles(ForeignBuild& build, const std::string& name, const Options& options);

}  // namespace kgen
