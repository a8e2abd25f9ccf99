#include "generator/project/typed_lists.h"

#include <fmt/format.h>

#include "rules/base/text.h"

namespace kgen {
namespace {

void flatten(const Node& node, std::vector<const Node*>& items) {
  if (node.type != Node::Type::list) return items.push_back(&node);
  for (const Node& item : node.items) flatten(item, items);
}

bool has_only_a_comma_between(const Node& previous, const Node& next) {
  return !previous.quoted && !next.quoted && next.type == Node::Type::scalar &&
         next.where.offset == previous.where.offset + previous.text.size() + 1;
}

bool is_usual_flag(std::string_view word) {
  return word.size() > 2 && word[0] == '-' && contains("DUIWOLfml-", word.substr(1, 1));
}

bool reads_as_several_flags(const Strings& words, bool is_deliberate) {
  const std::string& first = words[0];
  if (!first.starts_with('-')) return false;
  const bool takes_text = first.find_first_of("=/$") != std::string::npos ||
                          (first.starts_with("-I") && first.size() > 2);
  return !takes_text || std::any_of(words.begin() + 1, words.end(), [&](const std::string& word) {
    return is_deliberate ? is_usual_flag(word) : word.size() > 1 && word.starts_with('-');
  });
}

bool reads_as_several_defines(const Strings& words) {
  return std::any_of(words.begin() + 1, words.end(), [](std::string_view word) {
    return contains(word, "=") && is_identifier(word.substr(0, word.find('=')));
  });
}

// The items that were probably meant, when there are several.
Strings meant_items(const Value& item) {
  const Key key = item.key;
  const auto [is_quoted, is_whole_list] = item.spelling;
  const bool is_deliberate = is_quoted && !is_whole_list;
  if (is_whole_list && !is_quoted && contains(item.text, ", ")) {
    Strings items;
    for (const std::string& part : split(replace_all(item.text, ", ", "\n"), "\n")) {
      items.emplace_back(trim(part));
    }
    return items;
  }
  if (key->shape == Shape::defines && !is_deliberate) {
    Strings words = split(item.text, " \t,;");
    if (words.size() > 1 && reads_as_several_defines(words)) return words;
  } else if (key->shape == Shape::arguments && key != "run") {
    Strings words = split(item.text, " \t");
    if (words.size() > 1 && reads_as_several_flags(words, is_deliberate)) return words;
  }
  return {};
}

}  // namespace

std::vector<const Node*> items_of(const Node& node) {
  std::vector<const Node*> items;
  if (node.type != Node::Type::null) flatten(node, items);
  return items;
}

std::string take_argument(Key key, std::span<const Node* const> items, size_t& index) {
  std::string text = items[index]->text;
  const bool is_wrapper = text == "-Wl" || text == "-Wp" || text == "-Wa";
  // In `[tool,--mode=1,out.c]` every comma parts two items.
  const bool is_packed =
      key == "run" && index > 0 && has_only_a_comma_between(*items[index - 1], *items[index]);
  const bool has_value = text.starts_with('-') && contains(text, "=") && !is_packed;
  while ((is_wrapper || has_value) && index + 1 < items.size() &&
         has_only_a_comma_between(*items[index], *items[index + 1]) &&
         !items[index + 1]->text.starts_with(is_wrapper ? "-W" : "-")) {
    text.append(",").append(items[++index]->text);
  }
  return text;
}

bool check_single_item(Key key, const Node& item, const Node& list, Diagnostics& diagnostics) {
  return check_single_item({.key = key,
                            .text = item.text,
                            .where = item.where,
                            .spelling = {item.quoted, &item == &list}},
                           "", diagnostics);
}

bool check_single_item(const Value& item, std::string_view option, Diagnostics& diagnostics) {
  const Strings items = meant_items(item);
  if (items.size() < 2) return true;
  const std::string as_list =
      option.empty() ? fmt::format("write a list: [{}]", join(items, ", "))
                     : fmt::format(
                           "give the option '{}' a list as its default, and part its items "
                           "with ';' after -D",
                           option);
  const bool takes_spaces = item.key->shape != Shape::arguments;
  diagnostics.error(
      item.where, fmt::format("'{}' would be one item, but reads as several", item.text),
      fmt::format("{}; {}", as_list,
                  takes_spaces ? "if it is one, write ['...']"
                               : "a macro whose value holds spaces goes under 'defines'"));
  return false;
}

Strings arch_words(std::string_view text) { return split(text, ",; \t\n"); }

void report_no_archs(Key key, Location where, Diagnostics& diagnostics) {
  diagnostics.error(where, fmt::format("an empty '{}' could mean none or all", key->name),
                    "list an architecture, remove the key, or write \"skip_archs: '*'\"");
}

Strings option_items(std::string_view text) {
  Strings items;
  for (const std::string& item : split(replace_all(text, ", ", ";"), ";")) {
    if (!trim(item).empty()) items.emplace_back(trim(item));
  }
  return items;
}

}  // namespace kgen
