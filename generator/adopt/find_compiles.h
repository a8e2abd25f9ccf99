// Finds the edges of a manifest that look like HIP compiles. Runs no program.
#pragma once

#include "generator/adopt/foreign_compile.h"

namespace kgen {

ForeignBuild find_compiles(const std::string& folder, const ninja::Manifest& manifest);

}  // namespace kgen
