// Writes a planned build into its folder.
#pragma once

#include "generator/cli/session.h"
#include "rules/base/look_log.h"

namespace kgen {

// The manifest and the files beside it. `looks` are those that `session` took.
void write_build(Session& session, const Options& options, LookLog looks);

}  // namespace kgen
