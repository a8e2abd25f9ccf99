// Arbitrary text as C string literals and identifiers.
#pragma once

#include <string>
#include <string_view>

namespace kgen {

// Appends a literal of exactly `bytes`, in ASCII, that means the same in C and C++.
void append_c_string(std::string& code, std::string_view bytes);
std::string c_string(std::string_view bytes);

bool is_c_identifier(std::string_view text);
// The words of `text` joined by `_`. A `+` is the word `plus`, so that `xnack+` and `xnack-`
// differ.
std::string c_words(std::string_view text);

}  // namespace kgen
