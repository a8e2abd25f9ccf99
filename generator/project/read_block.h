// Checks a YAML map against the table of keys.
#pragma once

#include "generator/project/values.h"
#include "generator/yaml/node.h"

namespace kgen {

// What has an error is reported and left out.
Block read_block(const Node& map, Places place, Diagnostics& diagnostics);

}  // namespace kgen
