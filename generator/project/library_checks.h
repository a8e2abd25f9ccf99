// Refuses mistakes in the keys that shape a host library or program.
#pragma once

#include "generator/project/project.h"

namespace kgen {

void check_library_keys(const Target& target, const Content& content, Diagnostics& diagnostics);

}  // namespace kgen
