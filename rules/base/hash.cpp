#include "rules/base/hash.h"

#include <fmt/compile.h>
#include <xxhash.h>

#include <memory>

namespace kgen {

Hash hash_of(std::string_view bytes, Hash seed) { return XXH64(bytes.data(), bytes.size(), seed); }

Hash hash_of(const Strings& items, Hash seed) {
  for (const std::string& item : items) seed = hash_of(item, seed);
  return seed;
}

Hash hash_of_pieces(const std::function<std::string_view()>& next_piece) {
  const std::unique_ptr<XXH64_state_t, XXH_errorcode (*)(XXH64_state_t*)> state(XXH64_createState(),
                                                                                XXH64_freeState);
  if (!state) throw std::bad_alloc();
  XXH64_reset(state.get(), 0);
  for (std::string_view piece = next_piece(); !piece.empty(); piece = next_piece()) {
    XXH64_update(state.get(), piece.data(), piece.size());
  }
  return XXH64_digest(state.get());
}

std::string to_hex(Hash hash) { return fmt::format(FMT_COMPILE("{:016x}"), hash); }

}  // namespace kgen
