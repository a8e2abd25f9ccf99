#include "rules/system/hash.h"

#include <fmt/compile.h>
#include <xxhash.h>

namespace kgen {

Hash hash_of(std::string_view bytes, Hash seed) { return XXH64(bytes.data(), bytes.size(), seed); }

Hash hash_of(const Strings& items, Hash seed) {
  for (const std::string& item : items) seed = hash_of(item, seed);
  return seed;
}

std::string to_hex(Hash hash) { return fmt::format(FMT_COMPILE("{:016x}"), hash); }

}  // namespace kgen
