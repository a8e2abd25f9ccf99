// The pieces of a line of LLVM IR.
#pragma once

#include <string_view>

namespace kgen::ir {

inline constexpr size_t npos = std::string_view::npos;

// Each takes an offset into `text`, and returns the offset after the piece that starts there.
size_t end_of_string(std::string_view text, size_t start);
// `start` is after the sigil.
size_t end_of_name(std::string_view text, size_t start);
size_t end_of_type(std::string_view text, size_t start);

// The first `letter` outside strings and brackets, or the end.
size_t find_outside_brackets(std::string_view text, char letter, size_t start);
std::string_view line_around(std::string_view text, size_t offset);

// Whether `line` stores into a local variable of `function` that is never read. That is all that
// remains of a `constexpr` pointer to a function, since clang calls the function directly.
bool is_dead_store(std::string_view function, std::string_view line);

}  // namespace kgen::ir
