#include "generator/project/read_block.h"

#include <fmt/format.h>

#include "generator/project/bounds.h"
#include "generator/project/key_lookup.h"
#include "generator/project/scalars.h"
#include "generator/project/typed_lists.h"
#include "generator/yaml/mistakes.h"

namespace kgen {
namespace {

using Type = Node::Type;

// YAML reads `{arch}` as a map.
bool is_placeholder(const Node& node) {
  return node.flow && node.entries.size() == 1 && node.entries[0].value.type == Type::null;
}

std::optional<Kind> written_kind(const Node& target) {
  const auto entry = std::ranges::find(target.entries, "kind", &Entry::key);
  if (entry == target.entries.end()) return std::nullopt;
  const Strings names = split(kind_choices, " ");
  const auto name = std::ranges::find(names, replace_all(lowercase(entry->value.text), "-", "_"));
  if (name == names.end()) return std::nullopt;
  return static_cast<Kind>(name - names.begin());
}

class Reader {
 public:
  Reader(Places place, Reading& reading, Diagnostics& diagnostics)
      : place_(place), reading_(reading), diagnostics_(diagnostics) {}

  void read_map(const Node& map) {
    for (const Entry& entry : map.entries) {
      const size_t before = diagnostics_.faults();
      const KeyLookup found = look_up_key(entry, place_, kind_, diagnostics_);
      if (found.key) read(*found.key, entry.value);
      if (found.is_dispensable) contained_faults_ += diagnostics_.faults() - before;
    }
  }

  // Whether an error may have changed what the rest means.
  bool is_damaged() const { return diagnostics_.faults() > first_fault_ + contained_faults_; }

  Block block;

 private:
  void read(Key key, const Node& node) {
    switch (key->shape) {
      case Shape::text_or_list:
        if (node.type == Type::list) return read_list_option(key, node);
        [[fallthrough]];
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
        if (key != "targets") check_count(key, node, node.entries.size(), bounds::map_entries);
        for (const Entry& entry : node.entries) {
          if (check_name(entry, diagnostics_)) read_child(key, entry.value, entry.key, entry.where);
        }
    }
  }

  bool is_text(Key key, const Node& node) {
    if (node.type == Type::scalar) return true;
    if (const auto placeholder =
            is_placeholder(node) ? explain_placeholder(node.where) : std::nullopt) {
      diagnostics_.add(*placeholder);
      return false;
    }
    std::string found = node.type == Type::list ? "a list" : "a map";
    std::string hint = "write one value";
    if (node.type == Type::null) {
      found = node.text.empty() ? "nothing"
                                : fmt::format("'{}', which YAML reads as nothing", node.text);
      hint = node.text.empty() ? "fill it in or remove it" : "put it in quotes";
    } else if (node.entries.size() == 1) {
      hint = "a colon and a space start a map: remove the space, or quote the value";
    }
    diagnostics_.error(node.where, fmt::format("'{}' needs text here, not {}", key->name, found),
                       hint);
    return false;
  }

  bool is_map(Key key, const Node& node) {
    if (node.type == Type::map || node.type == Type::null) return true;
    diagnostics_.error(node.where, fmt::format("'{}' needs a map here", key->name),
                       node.type == Type::list
                           ? "write 'key: value' lines, without a leading dash"
                           : "write {key: value}, with a space after the colon");
    return false;
  }

  void check_count(Key key, const Node& node, size_t count, size_t most) {
    if (count <= most) return;
    diagnostics_.fatal(node.where,
                       fmt::format("'{}' passes the limit of {} items", key->name, most),
                       "drop repeats, or split the target or the project");
  }

  void add(Key key, std::string text, const Node& node, const Entry* named = nullptr,
           bool is_whole_list = false) {
    Value value{key, std::move(text), node.where, place_};
    value.spelling = {node.quoted, is_whole_list};
    if (named != nullptr) {
      value.name = named->key;
      value.name_where = named->where;
    }
    reading_.spend(sizeof value + value.text.size() + value.name.size(), node.where, diagnostics_);
    // A value with variables is checked once they are filled in.
    const bool waits = takes_variables(value) && contains(value.text, "$");
    if (waits || normalise(value, diagnostics_)) block.values.items.push_back(std::move(value));
  }

  void read_list(Key key, const Node& node) {
    const std::vector<const Node*> items = items_of(node);
    const size_t faults = diagnostics_.faults();
    const size_t values = block.values.items.size();
    for (size_t index = 0; index < items.size(); ++index) {
      const Node& item = *items[index];
      if (key->shape == Shape::defines && item.type == Type::map) {
        read_defines_map(key, item);
      } else if (!is_text(key, item)) {
        continue;
      } else if (key->shape == Shape::archs) {
        for (std::string& word : arch_words(item.text)) add(key, std::move(word), item);
      } else if (check_single_item(key, item, node, diagnostics_)) {
        add(key, key->shape == Shape::arguments ? take_argument(key, items, index) : item.text,
            item, nullptr, &item == &node);
      }
    }
    const size_t count = block.values.items.size() - values;
    if (key != "deps") {
      check_count(key, node, count,
                  key->shape == Shape::archs ? bounds::archs : bounds::list_items);
    }
    // An item without text stands for "none".
    if (key == "rpath" && node.type == Type::list && items.empty()) {
      block.values.items.push_back({key, "", node.where, place_});
    }
    const bool narrows = key == "only_archs" || (key == "archs" && place_ == places::target);
    if (narrows && count == 0 && diagnostics_.faults() == faults) {
      report_no_archs(key, node.where, diagnostics_);
    }
  }

  void read_list_option(Key key, const Node& list) {
    const std::vector<const Node*> items = items_of(list);
    check_count(key, list, items.size(), bounds::list_items);
    Strings texts;
    for (size_t index = 0; index < items.size(); ++index) {
      const Node& item = *items[index];
      if (!is_text(key, item)) continue;
      texts.push_back(take_argument(key, items, index));
      if (option_items(texts.back()).size() == 1) continue;
      diagnostics_.error(
          item.where, fmt::format("'{}' cannot be one item of an option", item.text),
          "an item is not empty, and holds no semicolon and no comma before a space");
    }
    const Entry mark{.key = std::string(list_option_mark)};
    add(key, join(texts, ";"), list, &mark);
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
    check_count(key, node, node.entries.size(), bounds::map_entries);
    const Strings names = split(key->choices, " ");
    const bool takes_lists = key->shape == Shape::list_map || key->shape == Shape::matrix;
    for (const Entry& entry : node.entries) {
      if (!check_name(entry, diagnostics_)) continue;
      const std::vector<const Node*> items =
          takes_lists ? items_of(entry.value) : std::vector{&entry.value};
      if (key->shape == Shape::matrix && entry.key == "exclude") {
        for (const Node* item : items) read_exclusion(key, *item);
      } else if (!names.empty() && !has(names, entry.key)) {
        diagnostics_.error(entry.where,
                           fmt::format("unknown key '{}' in '{}'", entry.key, key->name),
                           choice_hint(entry.key, names, "the keys here are"));
      } else if (items.empty()) {
        diagnostics_.error(entry.where, fmt::format("'{}' has no values", entry.key),
                           contains(entry.key, ":") ? "put a space after the colon"
                                                    : "list at least one, or remove it");
      } else {
        for (const Node* item : items) add_named(key, *item, entry);
      }
    }
  }

  void add_named(Key key, const Node& item, const Entry& entry) {
    if (!is_text(key, item)) return;
    if (key == "families" || key == "fold" ||
        (key->shape == Shape::list_map && entry.key == "arch")) {
      const Strings words = arch_words(item.text);
      if (words.empty()) add(key, "", item);
      for (const std::string& word : words) add(key, word, item, &entry);
    } else if (key != "matrix" || check_single_item(key, item, entry.value, diagnostics_)) {
      add(key, item.text, item, &entry);
    }
  }

  // An exclusion has the form of an `if`.
  void read_exclusion(Key key, const Node& node) {
    if (!is_map(key, node)) return;
    Reader inner(places::when, reading_, diagnostics_);
    inner.read("if", node);
    adopt(inner, key, {}, node.where);
  }

  void read_child(Key key, const Node& node, const std::string& name, Location where) {
    Reader inner(key->inner, reading_, diagnostics_);
    inner.kind_ = key == "targets" ? written_kind(node) : kind_;
    const auto* shorthand = std::ranges::find(key_table, key->shorthand, &KeyInfo::name);
    if (shorthand != key_table.end() && (node.type != Type::map || is_placeholder(node))) {
      const bool is_list = node.type == Type::list && shorthand->shape == Shape::text_or_list;
      if (is_list || is_text(key, node)) inner.read(Key(*shorthand), node);
    } else if (is_map(key, node)) {
      inner.read_map(node);
    }
    if (key == "targets" && node.find("kind") == nullptr &&
        diagnostics_.faults() == inner.first_fault_) {
      diagnostics_.error(where, fmt::format("target '{}' has no 'kind'", name),
                         "choose from " + replace_all(kind_choices, " ", ", "));
    }
    if (key == "targets" && (inner.is_damaged() || node.find("kind") == nullptr)) {
      reading_.lost_target = true;
      contained_faults_ += diagnostics_.faults() - inner.first_fault_;
      return;
    }
    contained_faults_ += inner.contained_faults_;
    adopt(inner, key, name, where);
  }

  void adopt(Reader& inner, Key key, const std::string& name, Location where) {
    reading_.spend(sizeof(Block) + name.size(), where, diagnostics_);
    inner.block.key = key;
    inner.block.name = name;
    inner.block.where = where;
    block.children.push_back(std::move(inner.block));
  }

  Places place_;
  std::optional<Kind> kind_;
  Reading& reading_;
  Diagnostics& diagnostics_;
  size_t first_fault_ = diagnostics_.faults();
  size_t contained_faults_ = 0;
};

}  // namespace

void Reading::spend(size_t more, Location where, Diagnostics& diagnostics) {
  bytes += more;
  if (bytes <= bounds::read_bytes) return;
  diagnostics.fatal(
      where,
      fmt::format("the project's files expand past the limit of {} MiB", bounds::read_bytes >> 20U),
      "split it into several projects");
}

Block read_block(const Node& map, Places place, Reading& reading, Diagnostics& diagnostics) {
  Reader reader(place, reading, diagnostics);
  reader.block.where = map.where;
  if (map.type == Type::map) {
    reader.read_map(map);
  } else {
    diagnostics.error(map.where, "a project file must be a map of keys",
                      "start with 'archs:' and 'targets:', with a space after each colon");
  }
  if (reader.is_damaged()) reading.lost_declaration = true;
  return std::move(reader.block);
}

}  // namespace kgen
