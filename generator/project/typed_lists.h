// Lists as people type them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "generator/project/values.h"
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
// The same for an item that `option` has filled in.
bool check_single_item(const Value& item, std::string_view option, Diagnostics& diagnostics);

// A list of architectures may be written as one word.
Strings arch_words(std::string_view text);
void report_no_archs(Key key, Location where, Diagnostics& diagnostics);

// The `name` of an option's default that is a list.
inline constexpr std::string_view list_option_mark = "list";
// Of a list option's value, as `-D` or a joined default spells it.
Strings option_items(std::string_view text);

}  // namespace kgen
