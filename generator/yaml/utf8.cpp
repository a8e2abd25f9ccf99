#include "generator/yaml/utf8.h"

#include <array>
#include <bit>

namespace kgen {

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {.code = lead};
  const Character invalid{.code = lead, .valid = false};
  const auto size = static_cast<size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return invalid;
  char32_t code = lead & (0x7fU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if (!continues_character(byte)) return invalid;
    code = code << 6 | (static_cast<unsigned char>(byte) & 0x3fU);
  }
  constexpr std::array<char32_t, 5> smallest_of_size{0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code < 0xe000;
  if (code < smallest_of_size[size] || code > 0x10ffff || surrogate) return invalid;
  return {.code = code, .size = size};
}

}  // namespace kgen
