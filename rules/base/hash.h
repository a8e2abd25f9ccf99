// Fast, non-cryptographic hashes that are the same on every run.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "rules/base/text.h"

namespace kgen {

using Hash = std::uint64_t;

// Pass an earlier hash as `seed` to chain.
Hash hash_of(std::string_view bytes, Hash seed = 0);
Hash hash_of(const Strings& items, Hash seed = 0);
// `hash_of` all the pieces in a row. An empty one is the last.
Hash hash_of_pieces(const std::function<std::string_view()>& next_piece);
// Sixteen hexadecimal digits.
std::string to_hex(Hash hash);

}  // namespace kgen
