// Expands a flat document's aliases and `<<` into a tree, and checks its keys.
#include "generator/yaml/node.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "generator/yaml/flat_document.h"
#include "generator/yaml/mistakes.h"
#include "generator/yaml/source.h"

namespace kgen {
namespace {

using Index = FlatDocument::Index;
using Type = Node::Type;

class Expander {
 public:
  Expander(const FlatDocument& document, const SourceFile& file, Diagnostics& diagnostics)
      : document_(document), file_(file), diagnostics_(diagnostics) {}

  void expand(Index index, Node& node) {
    const FlatDocument::Item& item = document_.resolved(index);
    node.type = item.type;
    node.quoted = item.quoted;
    node.flow = item.flow;
    node.where = {&file_, item.offset};
    if (item.type == Type::list) {
      const std::vector<Index> children = children_of(index);
      node.items.reserve(children.size());
      for (const Index child : children) expand(child, node.items.emplace_back());
    } else if (item.type == Type::map) {
      const std::vector<Index> keys = keys_of(index);
      node.entries.reserve(keys.size());
      for (const Index key : keys) {
        Entry& entry = node.entries.emplace_back();
        entry.key = text_of(key);
        entry.where = place_of(key);
        expand(value_of(key), entry.value);
      }
    } else {
      node.text = text_of(index);
    }
  }

 private:
  Location place_of(Index index) const { return {&file_, document_.items[index].offset}; }
  std::string_view text_of(Index index) const {
    return document_.text_of(document_.resolved(index));
  }
  Type type_of(Index index) const { return document_.resolved(index).type; }
  Index value_of(Index key) const { return document_.items[key].end; }
  bool is_merge(Index key) const { return text_of(key) == "<<" && !document_.resolved(key).quoted; }

  std::vector<Index> children_of(Index index) const {
    const FlatDocument::Item& parent = document_.resolved(index);
    std::vector<Index> children;
    for (Index child = parent.meaning + 1; child < parent.end; child = document_.items[child].end) {
      children.push_back(child);
    }
    return children;
  }

  bool check_key(Index key) {
    const Type type = type_of(key);
    if (type == Type::scalar || !text_of(key).empty()) return true;
    const Location where = place_of(key);
    if (type == Type::null) {
      diagnostics_.add(
          {.where = where, .message = "a key is missing", .hint = "write 'key: value'"});
    } else {
      diagnostics_.add(explain_placeholder(where).value_or(Diagnostic{
          .where = where,
          .message =
              fmt::format("a key must be text, not a {}", type == Type::map ? "map" : "list"),
          .hint = "write one entry for each name, or quote the key"}));
    }
    return false;
  }

  void report_duplicate(Index key, Index first) {
    diagnostics_.add({.where = place_of(key),
                      .message = fmt::format("the key '{}' is given twice", text_of(key)),
                      .hint = is_merge(key) ? "merge several maps with one key: '<<: [*a, *b]'"
                                            : "join the two, or remove or rename one",
                      .related = place_of(first),
                      .related_message = "the first is here"});
  }

  std::vector<Index> merged_maps(Index key) {
    const Index value = value_of(key);
    std::vector<Index> maps =
        type_of(value) == Type::list ? children_of(value) : std::vector{value};
    std::erase_if(maps, [&](Index map) {
      if (type_of(map) == Type::map) return false;
      diagnostics_.add(
          {.where = place_of(map),
           .message = "'<<' takes a map or a list of maps",
           .hint = "write '<<: *name' for a map marked '&name'; a list is shared as an item: "
                   "[*name, more]"});
      return true;
    });
    return maps;
  }

  // Merged keys stand where their `<<` does. A map's own key wins, then the earliest merged one.
  std::vector<Index> keys_of(Index map) {
    const FlatDocument::Item& item = document_.resolved(map);
    std::unordered_map<std::string_view, Index> taken;
    std::vector<Index> keys;
    for (Index key = item.meaning + 1; key < item.end; key = document_.items[value_of(key)].end) {
      if (!check_key(key)) continue;
      const auto [first, is_new] = taken.try_emplace(text_of(key), key);
      if (is_new) {
        keys.push_back(key);
      } else {
        report_duplicate(key, first->second);
      }
    }
    const auto merge = std::ranges::find_if(keys, [&](Index key) { return is_merge(key); });
    if (merge == keys.end()) return keys;
    std::vector<Index> merged;
    for (const Index source : merged_maps(*merge)) {
      for (const Index key : keys_of(source)) {
        if (taken.try_emplace(text_of(key), key).second) merged.push_back(key);
      }
    }
    keys.insert(keys.erase(merge), merged.begin(), merged.end());
    return keys;
  }

  const FlatDocument& document_;
  const SourceFile& file_;
  Diagnostics& diagnostics_;
};

bool is_empty(const FlatDocument& document) {
  return document.items.empty() || (document.items[0].type == Type::null && document.texts.empty());
}

}  // namespace

const Node* Node::find(std::string_view key) const {
  const auto entry = std::ranges::find(entries, key, &Entry::key);
  return entry != entries.end() ? &entry->value : nullptr;
}

std::optional<Node> parse_yaml(const SourceFile& file, Diagnostics& diagnostics) {
  if (!check_encoding(file, diagnostics)) return std::nullopt;
  const size_t reported = diagnostics.all().size();
  const std::optional<FlatDocument> document = read_flat_document(file, diagnostics);
  if (!document) return std::nullopt;
  if (is_empty(*document)) {
    diagnostics.error({&file, 0}, "the file is empty",
                      "describe 'archs' and 'targets' in it; 'kgen init' writes an example");
    return std::nullopt;
  }
  Node root;
  Expander(*document, file, diagnostics).expand(0, root);
  if (diagnostics.all().size() > reported) return std::nullopt;
  return root;
}

}  // namespace kgen
