#include "generator/yaml/words.h"

#include <algorithm>
#include <cctype>

#include "rules/base/text.h"

namespace kgen {

size_t skip_blanks(std::string_view text, size_t at) {
  while ((at = text.find_first_not_of(" \t\n", at)) < text.size() && text[at] == '#') {
    at = text.find('\n', at);
  }
  return std::min(at, text.size());
}

std::string_view word_at(std::string_view text, size_t at) {
  constexpr size_t reach = 100;
  const auto in_word = [&](size_t index) { return !contains(" \t\n,[]", text.substr(index, 1)); };
  size_t first = at;
  size_t end = at;
  while (first > 0 && at - first < reach && in_word(first - 1)) --first;
  while (end < text.size() && end - at < reach && in_word(end)) ++end;
  return text.substr(first, end - first);
}

bool is_yaml_name(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte == '-';
  });
}

}  // namespace kgen
