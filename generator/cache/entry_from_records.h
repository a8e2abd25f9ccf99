// Follows the records of a result's steps to all that they read.
#pragma once

#include <string>

#include "generator/cache/cache_unit.h"

namespace kgen {

// A packed CacheEntry, or "" unless the records vouch for the result: a wrong entry would outlive
// this build folder.
std::string entry_from_records(const Layout& layout, const CacheUnit& result);

}  // namespace kgen
