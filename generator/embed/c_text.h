// Arbitrary text as C string literals and identifiers.
#pragma once

#include <string>
#include <string_view>

namespace kgen {

// A literal of exactly `text`, in ASCII, that means the same in C and C++.
std::string c_string(std::string_view text);

inline constexpr size_t c_unit_size = 4;
// Appends lines that continue a literal of 32-bit characters, which hold `bytes` padded with zeros.
void append_c_units(std::string& code, std::string_view bytes);

// The words of `text` joined by `_`. A `+` is the word `plus`, so that `xnack+` and `xnack-`
// differ.
std::string c_words(std::string_view text);

}  // namespace kgen
