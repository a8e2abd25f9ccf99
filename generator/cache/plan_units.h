// Lets one cache hit stand for all the steps of a result, such as the eleven of a host object for
// four architectures.
#pragma once

#include "generator/plan/planner.h"

namespace kgen {

// `through` holds the options that name the cache to an action.
void plan_cache_units(Planner& planner, const Strings& through);

}  // namespace kgen
