#include "generator/embed/c_text.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cstdint>

#include "rules/base/text.h"

namespace kgen {

std::string c_string(std::string_view text) {
  std::string code = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    // Two question marks may open a trigraph.
    if (letter == '"' || letter == '\\' || letter == '?') code += '\\';
    code += byte < ' ' || byte > '~' ? fmt::format("\\{:03o}", byte) : std::string(1, letter);
  }
  return code + '"';
}

void append_c_units(std::string& code, std::string_view bytes) {
  constexpr size_t bytes_per_line = 1024;
  for (size_t start = 0; start < bytes.size(); start += bytes_per_line) {
    const std::string_view line = bytes.substr(start, bytes_per_line);
    code += '"';
    for (size_t offset = 0; offset < line.size(); offset += c_unit_size) {
      std::uint32_t unit = 0;
      line.copy(reinterpret_cast<char*>(&unit), c_unit_size, offset);
      std::array<char, 2 + 2 * c_unit_size> escape{'\\', 'x'};
      code.append(escape.data(), std::to_chars(&escape[2], escape.end(), unit, 16).ptr);
    }
    code += "\"\n";
  }
}

std::string c_words(std::string_view text) {
  std::string words;
  for (const char letter : replace_all(text, "+", "_plus_")) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte > '~') {
      words += fmt::format("{:02x}", byte);
    } else {
      words += is_word_letter(letter) ? letter : '_';
    }
  }
  return join(split(words, "_"), "_");
}

}  // namespace kgen
