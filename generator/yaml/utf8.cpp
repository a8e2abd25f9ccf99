#include "generator/yaml/utf8.h"

#include <utf8.h>

namespace kgen {

Character first_character(std::string_view text) {
  constexpr size_t longest_character = 4;
  const std::string_view start = text.substr(0, longest_character);
  if (utf8::find_invalid(start.begin(), start.end()) == start.begin()) {
    return {.code = static_cast<unsigned char>(text[0]), .valid = false};
  }
  const char* end = text.data();
  const char32_t code = utf8::unchecked::next(end);
  return {.code = code, .size = static_cast<size_t>(end - text.data())};
}

}  // namespace kgen
