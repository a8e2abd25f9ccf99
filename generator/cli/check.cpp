// kgen check
#include <fmt/format.h>

#include "generator/cli/commands.h"
#include "generator/cli/regeneration.h"

namespace kgen {

void command_check(const Options& options) {
  Options lenient = options;
  lenient.works_without_rocm = true;
  const Session session(lenient);
  print_remarks(session);
  if (!session.unplanned) {
    write_manifest(session.graph, session.project, session.toolchain, session.layout,
                   manifest_options(session, options));
  }
  fmt::print("{}: no errors ({})\n", session.description.root().source.name, summary_of(session));
}

}  // namespace kgen
