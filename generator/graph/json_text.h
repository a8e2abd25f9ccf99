// JSON strings, for files that are too large to build as a tree first.
#pragma once

#include <string>
#include <string_view>

namespace kgen {

void append_json_string(std::string& json, std::string_view text);

}  // namespace kgen
