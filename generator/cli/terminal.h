// Messages on stderr, and the size of the terminal.
#pragma once

#include "generator/yaml/diagnostics.h"

namespace kgen {

// In colour on a terminal, unless NO_COLOR is set.
void print_diagnostics(const Diagnostics& diagnostics);
// The same for one message that has no place in a file.
void print_message(Severity severity, std::string message, std::string hint = {});

// The columns that standard output has: COLUMNS, or else the terminal's. 0 for a file or a pipe.
size_t output_width();

}  // namespace kgen
