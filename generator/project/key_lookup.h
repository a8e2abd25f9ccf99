// Finds the row of the key table that a map's entry names.
#pragma once

#include <optional>

#include "generator/project/keys.h"
#include "generator/yaml/node.h"

namespace kgen {

struct KeyLookup {
  // Nothing after an error, and for a key that only holds anchors.
  std::optional<Key> key;
  // Whether the rest of the project means the same without this entry.
  bool is_dispensable = false;
};

// Reports a key that is unknown or cannot stand in `place`. `kind` is that of the target around it.
KeyLookup look_up_key(const Entry& entry, Places place, std::optional<Kind> kind,
                      Diagnostics& diagnostics);

}  // namespace kgen
