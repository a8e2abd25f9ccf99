// A document as it was written, in one flat list. An alias is only an index here, so that the
// expanded size is known, and can be refused, before any of it is built.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generator/yaml/node.h"

namespace kgen {

struct FlatDocument {
  using Index = std::uint32_t;

  // A collection is followed by its children; a map's are its keys and values in turn.
  struct Item {
    Node::Type type = Node::Type::null;
    bool quoted = false;
    bool flow = false;
    std::uint32_t offset = 0;
    // The item that an alias stands for; its own index for any other.
    Index meaning = 0;
    // The first item after all that this one holds.
    Index end = 0;
    std::uint32_t text_start = 0;
    std::uint32_t text_size = 0;
  };

  // The root is first.
  std::vector<Item> items;
  std::string texts;

  const Item& resolved(Index index) const { return items[items[index].meaning]; }
  std::string_view text_of(const Item& item) const {
    return {texts.data() + item.text_start, item.text_size};
  }
};

// Nothing after an error that ends the reading. Other errors leave a whole document.
std::optional<FlatDocument> read_flat_document(const SourceFile& file, Diagnostics& diagnostics);

}  // namespace kgen
