// What the syntax writer shares with the escaping functions.
#pragma once

#include <string>
#include <string_view>

namespace kgen::ninja {

// A path has no escape for a vertical bar, but can take one from a variable.
constexpr std::string_view bar_variable = "kgen_bar";

// Appends `escape_path(path)`; returns whether that reads `bar_variable`.
bool append_path(std::string& output, std::string_view path);

// Throws a Failure that shows `text`, unless `problem` is "".
void refuse_if(const std::string& problem, std::string_view what, std::string_view text);

}  // namespace kgen::ninja
