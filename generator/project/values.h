// What a project file says, in the order in which it applies, each value with its origin.
#pragma once

#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "generator/project/keys.h"
#include "generator/yaml/location.h"
#include "rules/base/text.h"
#include "rules/tools/origin.h"

namespace kgen {

// How a list's item is written, which tells whether its spaces and commas are meant.
struct ItemSpelling {
  bool is_quoted = false;
  bool is_whole_list = false;
};

// One scalar, one item of a list, or one item under `name` in a map.
struct Value {
  Key key;
  std::string text;
  Location where;
  // The kind of map that it was written in.
  Places place = 0;
  std::string name;
  Location name_where;
  ItemSpelling spelling;
};

// Appending makes lists grow and scalars replace, because a scalar's last value counts.
struct Values {
  std::vector<Value> items;

  auto each(Key key) const {
    return items | std::views::filter([key](const Value& value) { return value.key == key; });
  }
  const Value* find(Key key) const;
  Strings texts(Key key) const;
  Flags flags(Key key) const;
  std::string text(Key key, std::string_view otherwise = {}) const;
  bool is_on(Key key, bool otherwise = false) const;
};

// A map of the file: its values, and the maps inside it.
struct Block {
  Key key = "targets";
  // Under a key that holds named blocks.
  std::string name;
  Location where;
  Values values;
  std::vector<Block> children;

  auto each(Key inner) const {
    return children |
           std::views::filter([inner](const Block& child) { return child.key == inner; });
  }
};

}  // namespace kgen
