// Looking at the text around a place, for what yaml-cpp's marks do not say.
#pragma once

#include <string_view>

namespace kgen {

// The first offset from `at` that is in no space, line break or comment; the size if none.
size_t skip_blanks(std::string_view text, size_t at);
// The run of text around `at` between spaces, commas and square brackets, cut when very long.
std::string_view word_at(std::string_view text, size_t at);
// Letters, digits, `_` and `-`.
bool is_yaml_name(std::string_view text);

}  // namespace kgen
