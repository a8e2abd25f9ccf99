// A YAML document as a tree in which every value knows where it was written.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generator/yaml/diagnostics.h"
#include "generator/yaml/location.h"

namespace kgen {

struct Entry;

// Aliases and `<<` are expanded. Scalars stay text.
struct Node {
  enum class Type : std::uint8_t { null, scalar, list, map };

  Type type = Type::null;
  // A scalar in quotes or in block style.
  bool quoted = false;
  // A list in brackets or a map in braces.
  bool flow = false;
  // An empty value has the place of its key.
  Location where;
  // A scalar's text, or how a null was spelled ("", "~", "null").
  std::string text;
  std::vector<Node> items;
  // In the order written; keys are distinct.
  std::vector<Entry> entries;

  const Node* find(std::string_view key) const;
};

struct Entry {
  std::string key;
  Location where;
  Node value;
};

// Reads at most the size limit, and decodes. Throws a Failure when the file cannot be read, is
// not a regular file, or is too large.
SourceFile read_source_file(const std::string& path, std::string name);
// `bytes` as an editor saved them.
SourceFile make_source_file(std::string_view bytes, std::string name);

// Nothing when the file has errors. The tree points into `file`.
std::optional<Node> parse_yaml(const SourceFile& file, Diagnostics& diagnostics);

}  // namespace kgen
