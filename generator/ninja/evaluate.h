// Fills in the variables and escapes of Ninja's text, by Ninja's own order of lookup.
#pragma once

#include "generator/ninja/reader.h"

namespace kgen::ninja {

// Of a `$name` without braces.
inline bool is_variable_letter(char letter) { return is_word_letter(letter) || letter == '-'; }

std::string evaluate(std::string_view raw, const Scope& scope);
// A path of a build line sees the edge's variables, but not its rule's.
std::string evaluate_path(std::string_view raw, const Edge& edge);

}  // namespace kgen::ninja
