// A file of lines that start with a key and a tab. They are sorted, so that a step finds its own
// line without reading the others.
#pragma once

#include <optional>
#include <string>

#include "rules/base/text.h"

namespace kgen {

// The lines come without their line breaks.
std::string sorted_table(Strings lines);
// What follows the key's tab.
std::optional<std::string> find_in_table(const std::string& path, const std::string& key);

}  // namespace kgen
