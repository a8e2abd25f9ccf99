// Lists of arguments and defines as people type them.
#pragma once

#include <optional>
#include <string>

#include "generator/project/keys.h"
#include "generator/yaml/node.h"

namespace kgen {

// Whether YAML cut one argument in two at a comma, as in `[-Wl,--gc-sections]`. `argument` is what
// has been joined so far, and ends with `previous`.
bool continues_argument(const std::string& argument, const Node& previous, const Node& next);

// Reports an item that reads as several, as in `flags: -O2 -g`.
bool check_single_item(Key key, const Node& item, Diagnostics& diagnostics);

}  // namespace kgen
