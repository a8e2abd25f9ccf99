// Reads how a build was generated, for the commands that explain it.
#pragma once

#include "generator/cli/options.h"

namespace kgen {

// Whether -B, or its default, is a generated build that the user can mean.
bool names_a_build(const Options& asked);

// The project, options and toolchain that Ninja would generate that build with again.
Options saved_options(const Options& asked);

// What a build folder keeps of the command that generates it again.
std::string pack_options(const Strings& command);

}  // namespace kgen
