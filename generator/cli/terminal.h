// Messages on stderr.
#pragma once

#include "generator/yaml/diagnostics.h"

namespace kgen {

// In colour on a terminal, unless NO_COLOR is set.
void print_diagnostics(const Diagnostics& diagnostics);

}  // namespace kgen
