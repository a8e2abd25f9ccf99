// How and when Ninja runs kgen again.
#pragma once

#include <string>

#include "generator/cli/session.h"
#include "generator/ninja/manifest.h"
#include "generator/state/snapshot.h"

namespace kgen {

// The commands in it choose the same options and tools under any environment.
ManifestOptions manifest_options(const Session& session, const Options& options);

// The project's folder, and those outside it that hold its inputs.
Strings watched_roots(const Session& session);
std::string regeneration_depfile(const Session& session, const ManifestOptions& manifest,
                                 const Snapshot& snapshot);

}  // namespace kgen
