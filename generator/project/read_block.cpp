#include "generator/project/read_block.h"

#include <fmt/format.h>

#include <bit>

#include "generator/project/scalars.h"
#include "generator/project/typed_lists.h"

namespace kgen {
namespace {

using Type = Node::Type;

std::string_view place_name(Places place) {
  constexpr std::array<std::string_view, 10> names{"at the top of the main file",
                                                   "at the top of an imported file",
                                                   "in a target",
                                                   "in a source entry",
                                                   "in a 'when' block",
                                                   "in 'defaults'",
                                                   "in a variant",
                                                   "in 'public'",
                                                   "in 'install'",
                                                   "in an option"};
  return names.at(static_cast<size_t>(std::countr_zero(place)));
}

// Nested lists come from aliases, as in `[*common, x]`.
void flatten(const Node& node, std::vector<const Node*>& items) {
  if (node.type != Type::list) return items.push_back(&node);
  for (const Node& item : node.items) flatten(item, items);
}

std::vector<const Node*> items_of(const Node& node) {
  std::vector<const Node*> items;
  if (node.type != Type::null) flatten(node, items);
  return items;
}

class Reader {
 public:
  Reader(Places place, Diagnostics& diagnostics) : place_(place), diagnostics_(diagnostics) {}

  void read_map(const Node& map) {
    for (const Entry& entry : map.entries) {
      if (const std::optional<Key> key = find_key(entry)) read(*key, entry.value);
    }
  }

  void read(Key key, const Node& node) {
    switch (key->shape) {
      case Shape::text:
      case Shape::boolean:
      case Shape::choice:
        if (is_text(key, node)) add(key, node.text, node);
        return;
      case Shape::texts:
      case Shape::paths:
      case Shape::archs:
      case Shape::arguments:
      case Shape::defines:
        return read_list(key, node);
      case Shape::text_map:
      case Shape::number_map:
      case Shape::list_map:
      case Shape::matrix:
        return read_named_values(key, node);
      case Shape::block:
        return read_child(key, node, {}, node.where);
      case Shape::block_list:
        for (const Node* item : items_of(node)) read_child(key, *item, {}, item->where);
        return;
      case Shape::named_blocks:
        if (!is_map(key, node)) return;
        for (const Entry& entry : node.entries)
          read_child(key, entry.value, entry.key, entry.where);
    }
  }

  Block block;

 private:
  std::optional<Key> find_key(const Entry& entry) {
    // Such keys only hold anchors.
    if ((place_ & places::file) != 0 &&
        (entry.key.starts_with("x-") || entry.key.starts_with('.'))) {
      return std::nullopt;
    }
    const auto* found = std::ranges::find(key_table, entry.key, &KeyInfo::name);
    if (found != key_table.end() && (found->places & place_) != 0) return Key(*found);
    if (found != key_table.end()) {
      diagnostics_.error(
          entry.where, fmt::format("'{}' cannot stand {}", entry.key, place_name(place_)),
          fmt::format("put it {}; check the indentation", place_name(found->places)));
      return std::nullopt;
    }
    Strings allowed;
    for (const KeyInfo& info : key_table) {
      if ((info.places & place_) != 0) allowed.emplace_back(info.name);
    }
    diagnostics_.error(entry.where,
                       fmt::format("unknown key '{}' {}", entry.key, place_name(place_)),
                       choice_hint(entry.key, allowed, "the keys here are"));
    return std::nullopt;
  }

  bool is_text(Key key, const Node& node) {
    if (node.type == Type::scalar) return true;
    std::string found = node.type == Type::list ? "a list" : "a map";
    std::string hint = "write one value";
    if (node.type == Type::null) {
      found = node.text.empty() ? "nothing"
                                : fmt::format("'{}', which YAML reads as nothing", node.text);
      hint = node.text.empty() ? "fill it in or remove it" : "put it in quotes";
    } else if (node.type == Type::map && node.entries.size() == 1) {
      const Entry& only = node.entries[0];
      hint = only.value.type == Type::null
                 ? fmt::format("a variable is written $({})", only.key)
                 : "a colon and a space start a map: remove the space, or quote the value";
    }
    diagnostics_.error(node.where, fmt::format("'{}' needs text here, not {}", key->name, found),
                       hint);
    return false;
  }

  bool is_map(Key key, const Node& node) {
    if (node.type == Type::map || node.type == Type::null) return true;
    diagnostics_.error(node.where, fmt::format("'{}' needs a map here", key->name),
                       "write 'key: value' lines, without a leading dash");
    return false;
  }

  void add(Key key, std::string text, const Node& node, const Entry* named = nullptr) {
    Value value{key, std::move(text), node.where, place_};
    if (named != nullptr) {
      value.name = named->key;
      value.name_where = named->where;
    }
    // A value with variables is checked once they are filled in.
    const bool waits = (place_ & places::file) == 0 && contains(value.text, "$");
    if (waits || normalise(value, diagnostics_)) block.values.items.push_back(std::move(value));
  }

  void read_list(Key key, const Node& node) {
    const std::vector<const Node*> items = items_of(node);
    for (size_t index = 0; index < items.size(); ++index) {
      const Node& item = *items[index];
      if (key->shape == Shape::defines && item.type == Type::map) {
        read_defines_map(key, item);
      } else if (!is_text(key, item)) {
        continue;
      } else if (key->shape == Shape::archs) {
        for (std::string& word : split(item.text, ",; ")) add(key, std::move(word), item);
      } else if (key->shape == Shape::texts || key->shape == Shape::paths) {
        add(key, item.text, item);
      } else if (check_single_item(key, item, diagnostics_)) {
        std::string text = item.text;
        while (index + 1 < items.size() &&
               continues_argument(text, *items[index], *items[index + 1])) {
          text.append(",").append(items[++index]->text);
        }
        add(key, std::move(text), item);
      }
    }
  }

  void read_defines_map(Key key, const Node& map) {
    for (const Entry& entry : map.entries) {
      if (entry.value.type == Type::null && entry.value.text.empty()) {
        add(key, entry.key, entry.value);
      } else if (is_text(key, entry.value)) {
        add(key, entry.key + "=" + entry.value.text, entry.value);
      }
    }
  }

  void read_named_values(Key key, const Node& node) {
    if (!is_map(key, node)) return;
    const Strings names = split(key->choices, " ");
    const bool takes_lists = key->shape == Shape::list_map || key->shape == Shape::matrix;
    for (const Entry& entry : node.entries) {
      if (key->shape == Shape::matrix && entry.key == "exclude") {
        read_exclusions(key, entry.value);
        continue;
      }
      const std::vector<const Node*> items =
          takes_lists ? items_of(entry.value) : std::vector{&entry.value};
      if (entry.key.empty() || (!names.empty() && !has(names, entry.key))) {
        diagnostics_.error(entry.where,
                           fmt::format("unknown key '{}' in '{}'", entry.key, key->name),
                           choice_hint(entry.key, names, "the keys here are"));
      } else if (items.empty()) {
        diagnostics_.error(entry.where, fmt::format("'{}' has no values", entry.key),
                           "list at least one, or remove it");
      }
      for (const Node* item : items) {
        if (is_text(key, *item)) add(key, item->text, *item, &entry);
      }
    }
  }

  // An exclusion has the form of an `if`.
  void read_exclusions(Key key, const Node& node) {
    for (const Node* item : items_of(node)) {
      if (!is_map(key, *item)) continue;
      Reader inner(places::when, diagnostics_);
      inner.read("if", *item);
      adopt(inner, key, {}, item->where);
    }
  }

  void read_child(Key key, const Node& node, const std::string& name, Location where) {
    Reader inner(key->inner, diagnostics_);
    const auto* shorthand = std::ranges::find(key_table, key->shorthand, &KeyInfo::name);
    const bool is_placeholder =
        node.entries.size() == 1 && node.flow && node.entries[0].value.type == Type::null;
    if (shorthand != key_table.end() && (node.type != Type::map || is_placeholder)) {
      if (!is_text(key, node)) return;
      inner.read(Key(*shorthand), node);
    } else if (is_map(key, node)) {
      inner.read_map(node);
    }
    adopt(inner, key, name, where);
  }

  void adopt(Reader& inner, Key key, const std::string& name, Location where) {
    inner.block.key = key;
    inner.block.name = name;
    inner.block.where = where;
    block.children.push_back(std::move(inner.block));
  }

  Places place_;
  Diagnostics& diagnostics_;
};

}  // namespace

Block read_block(const Node& map, Places place, Diagnostics& diagnostics) {
  Reader reader(place, diagnostics);
  reader.block.where = map.where;
  if (map.type == Type::map) {
    reader.read_map(map);
  } else {
    diagnostics.error(map.where, "a project file must be a map of keys",
                      "start with 'archs:' and 'targets:'");
  }
  return std::move(reader.block);
}

}  // namespace kgen
