// Checks that a file's bytes are text that the parser can be trusted with.
#pragma once

#include "generator/yaml/diagnostics.h"

namespace kgen {

// Reports the first fault, and returns whether there was none.
bool check_encoding(const SourceFile& file, Diagnostics& diagnostics);

}  // namespace kgen
