// kgen check
#include <fmt/format.h>

#include "generator/cli/commands.h"
#include "generator/cli/regeneration.h"
#include "generator/cli/terminal.h"

namespace kgen {

void command_check(const Options& options) {
  const Session session(options);
  print_diagnostics(session.diagnostics);
  write_manifest(session.graph, session.project, session.toolchain, session.layout,
                 manifest_options(session, options));
  fmt::print("{}: no errors ({})\n", session.description.root().source.name, summary_of(session));
}

}  // namespace kgen
