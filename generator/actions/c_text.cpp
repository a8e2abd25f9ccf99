#include "generator/actions/c_text.h"

#include <fmt/format.h>

#include <array>
#include <cctype>

#include "rules/system/text.h"

namespace kgen {
namespace {

bool is_word_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

// `?` is escaped because two of them may open a trigraph.
std::array<std::string, 256> spell_bytes() {
  std::array<std::string, 256> spellings;
  for (size_t byte = 0; byte < spellings.size(); ++byte) {
    const char letter = static_cast<char>(byte);
    if (byte < ' ' || byte > '~') {
      spellings[byte] = fmt::format("\\{:03o}", byte);
    } else {
      spellings[byte] = fmt::format("{}{}", contains("\"\\?", {&letter, 1}) ? "\\" : "", letter);
    }
  }
  return spellings;
}

}  // namespace

void append_c_string(std::string& code, std::string_view bytes) {
  static const std::array<std::string, 256> spellings = spell_bytes();
  constexpr size_t bytes_per_line = 1000;
  code += '"';
  for (size_t start = 0; start < bytes.size(); start += bytes_per_line) {
    if (start > 0) code += "\"\n\"";
    for (const char byte : bytes.substr(start, bytes_per_line)) {
      code += spellings[static_cast<unsigned char>(byte)];
    }
  }
  code += '"';
}

std::string c_string(std::string_view bytes) {
  std::string code;
  append_c_string(code, bytes);
  return code;
}

bool is_c_identifier(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::ranges::all_of(text, is_word_letter);
}

std::string c_words(std::string_view text) {
  std::string words;
  for (const char letter : replace_all(text, "+", "_plus_")) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte > '~') {
      words += fmt::format("{:02x}", byte);
    } else {
      words += is_word_letter(byte) ? letter : '_';
    }
  }
  return join(split(words, "_"), "_");
}

}  // namespace kgen
