// Lists as people type them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "generator/project/keys.h"
#include "generator/yaml/node.h"

namespace kgen {

// A scalar counts as one item. Nested lists come from aliases, as in `[*common, x]`.
std::vector<const Node*> items_of(const Node& node);

// The argument or define that starts at `items[index]`. Where YAML cut it at a comma, as in
// `[-Wl,--gc-sections]`, it is joined again, and `index` is left on its last part.
std::string take_argument(Key key, std::span<const Node* const> items, size_t& index);

// Reports an item that reads as several, as in `flags: -O2 -g`. `list` is what holds the item, or
// the item itself.
bool check_single_item(Key key, const Node& item, const Node& list, Diagnostics& diagnostics);

}  // namespace kgen
