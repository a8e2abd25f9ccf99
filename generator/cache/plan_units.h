// Lets one cache hit stand for all the steps of a result, such as the eleven of a host object for
// four architectures.
#pragma once

#include "generator/graph/graph_builder.h"

namespace kgen {

// `access` names the cache.
void plan_cache_units(GraphBuilder& builder, const Execution& access);

}  // namespace kgen
