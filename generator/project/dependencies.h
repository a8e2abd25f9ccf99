// Links targets through `deps` and through the files that they make, and orders them.
#pragma once

#include "generator/project/scope.h"

namespace kgen {

// Also reports two outputs with one path, and an input that neither exists nor is made.
void link_dependencies(Resolution& resolution);

}  // namespace kgen
