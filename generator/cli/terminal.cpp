#include "generator/cli/terminal.h"

#include <unistd.h>

#include <cstdio>

#include "rules/base/process.h"

namespace kgen {

void print_diagnostics(const Diagnostics& diagnostics) {
  const bool colour = isatty(STDERR_FILENO) != 0 && environment_variable("NO_COLOR").empty() &&
                      environment_variable("TERM") != "dumb";
  const std::string text = diagnostics.render(colour);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace kgen
