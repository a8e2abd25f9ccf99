#include "generator/cache/cache_unit.h"

namespace kgen {

std::string CacheUnit::entry_path(const Layout& layout) const {
  return layout.in_state(state::cache_lookups, to_hex(hash_of(output)) + ".entry");
}

}  // namespace kgen
