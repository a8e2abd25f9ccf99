// Fast, non-cryptographic hashes that are the same on every run.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "rules/system/text.h"

namespace kgen {

using Hash = std::uint64_t;

// Pass an earlier hash as `seed` to chain.
Hash hash_of(std::string_view bytes, Hash seed = 0);
Hash hash_of(const Strings& items, Hash seed = 0);
// Sixteen hexadecimal digits.
std::string to_hex(Hash hash);
// 0 for anything else.
Hash from_hex(std::string_view digits);

}  // namespace kgen
