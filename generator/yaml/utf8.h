// Reading UTF-8 one character at a time.
#pragma once

#include <string_view>

namespace kgen {

struct Character {
  // The byte itself when not `valid`.
  char32_t code = 0;
  size_t size = 1;
  bool valid = true;

  // Tab and line feed count as text.
  bool is_control() const {
    return (code < 0x20 && code != '\t' && code != '\n') || (code >= 0x7f && code < 0xa0);
  }
};

// `text` is not empty.
Character first_character(std::string_view text);

inline bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

}  // namespace kgen
