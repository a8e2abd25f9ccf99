#include "generator/cli/commands.h"
#include "rules/system/failure.h"

namespace kgen {

void command_matrix(const Options&) { throw Failure("matrix is not built yet"); }

}  // namespace kgen
