#include "generator/cli/terminal.h"

#include <sys/ioctl.h>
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

void print_message(Severity severity, std::string message, std::string hint) {
  Diagnostics diagnostics;
  diagnostics.add({.severity = severity, .message = std::move(message), .hint = std::move(hint)});
  print_diagnostics(diagnostics);
}

size_t output_width() {
  const long long columns = parse_integer(environment_variable("COLUMNS")).value_or(0);
  if (columns > 0) return static_cast<size_t>(columns);
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

}  // namespace kgen
