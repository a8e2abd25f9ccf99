// Characters that come with text pasted from a web page or a word processor.
#pragma once

#include <optional>

#include "generator/yaml/diagnostics.h"

namespace kgen {

// For the first in the `size` bytes at `start` that cannot be seen, or that passes for ASCII.
std::optional<Diagnostic> explain_lookalike(Location start, size_t size);

}  // namespace kgen
