// Small string helpers.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kgen {

using Strings = std::vector<std::string>;

// The non-empty pieces of `text` between any of `separators`.
Strings split(std::string_view text, std::string_view separators);
std::string join(const Strings& items, std::string_view separator);
std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
bool is_word_letter(char letter);
// As C spells one.
bool is_identifier(std::string_view text);
// A whole decimal number, or nothing.
std::optional<long long> parse_integer(std::string_view text);
// Shell-style matching with `*`, `?` and `[...]`.
bool matches_pattern(const std::string& pattern, const std::string& text);
// "did you mean 'x'?" for the candidate that `word` most likely misspells, else "".
std::string did_you_mean(std::string_view word, const Strings& candidates);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

template <typename Item, typename Value>
bool has(const std::vector<Item>& items, const Value& value) {
  return std::find(items.begin(), items.end(), value) != items.end();
}

template <typename Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

template <typename Item>
void sort_unique(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

template <typename Item>
void append_new(std::vector<Item>& items, const Item& item) {
  if (!has(items, item)) items.push_back(item);
}

}  // namespace kgen
