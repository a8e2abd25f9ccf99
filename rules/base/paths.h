// Paths as plain strings: a large plan holds too many of them for std::filesystem::path.
// Only the last two look at the disk.
#pragma once

#include <string>
#include <string_view>

namespace kgen {

// "" when there is no folder part.
std::string_view parent_of(std::string_view path);
std::string_view file_name_of(std::string_view path);
std::string_view stem_of(std::string_view path);
// With its dot.
std::string_view extension_of(std::string_view path);
// `path` itself when it is absolute, or when `folder` is "" or ".".
std::string join_path(std::string_view folder, std::string_view path);
// Folds `.`, `..` and repeated or trailing slashes.
std::string normal_path(std::string_view path);
// Both are absolute and normal.
std::string relative_path(std::string_view path, std::string_view from);
// Whether `path` is `folder` or lies under it; both are normal.
bool is_inside(std::string_view path, std::string_view folder);
// An absolute `path` made normal. Symbolic links stay, except where a `..` climbs out of one.
std::string absolute_path(const std::string& path);
// Absolute, with the symbolic links of the part that exists resolved.
std::string real_path(const std::string& path);

}  // namespace kgen
