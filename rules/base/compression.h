// Zstandard, for the large files that only kgen reads.
#pragma once

#include <string>
#include <string_view>

namespace kgen {

inline constexpr std::string_view compressed_suffix = ".zst";

// Bytes that are compressed already stay as they are.
std::string compressed(std::string_view bytes);
// So do bytes that are not compressed, or are damaged.
std::string expanded(std::string bytes);

}  // namespace kgen
