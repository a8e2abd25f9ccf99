// What kgen knows of the clang flags that users write.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/base/text.h"

namespace kgen {

// `list` holds flags between spaces; one that ends in `*` is a prefix.
bool is_listed(std::string_view flag, std::string_view list);
// As `-mllvm` and `-include` do.
bool takes_separate_value(std::string_view flag);
// Each flag with its separate value, if it has one. `-D X` and `-I X` become one word.
std::vector<Strings> group_flags(const Strings& flags);

// What to write in place of a flag that would be ignored or would undo a step; "" for any other.
std::string_view replacement_for_flag(std::string_view flag, bool for_host);

// Where the path of a folder to search or a file to read starts in `flag`, if it holds one.
std::optional<size_t> start_of_path(std::string_view previous, std::string_view flag);

// Compile flags as a link of host objects takes them.
Strings host_link_flags_among(const Strings& flags);

}  // namespace kgen
