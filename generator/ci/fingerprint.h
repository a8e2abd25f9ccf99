// What a CI job and the join must have in common, apart from the sources.
#pragma once

#include <string>

#include "generator/graph/graph_builder.h"

namespace kgen {

// Has the fingerprint written into the build folder, and returns it.
std::string plan_fingerprint(GraphBuilder& builder, Hash description);

// Throws a Failure that names the first difference.
void require_fingerprint(const std::string& job_dir, const std::string& fingerprint);

}  // namespace kgen
