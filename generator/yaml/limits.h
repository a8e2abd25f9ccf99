// Ceilings on a project file, well above real use, so that any input ends soon and in small memory.
#pragma once

#include <cstddef>

namespace kgen::limits {

constexpr size_t mebibyte = size_t{1} << 20;

constexpr size_t file_bytes = 8 * mebibyte;
// Lists and maps within each other, also through aliases.
constexpr size_t nesting = 64;
// Keys, values and collections, and the bytes of their text, once aliases are expanded.
constexpr size_t expanded_nodes = 2'000'000;
constexpr size_t expanded_bytes = 64 * mebibyte;
// Text that the parser must hold at once: one scalar, or brackets that could turn out to be a key.
constexpr size_t lookahead_bytes = mebibyte / 2;
// Reported in one run.
constexpr size_t errors = 50;
// With their repeats: a matrix would search for one error's hint thousands of times.
constexpr size_t faults = 1'000;

}  // namespace kgen::limits
