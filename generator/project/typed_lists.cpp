#include "generator/project/typed_lists.h"

#include <fmt/format.h>

#include "rules/system/text.h"

namespace kgen {
namespace {

bool reads_as_several_flags(const Strings& words, bool quoted) {
  const std::string& first = words[0];
  if (!first.starts_with('-')) return false;
  const bool takes_text = first.find_first_of("=/$") != std::string::npos ||
                          (first.starts_with("-I") && first.size() > 2);
  const bool flag_follows = std::any_of(words.begin() + 1, words.end(), [](const auto& word) {
    return word.size() > 1 && word.starts_with('-');
  });
  return !takes_text || (flag_follows && !quoted);
}

bool reads_as_several_defines(const Strings& words) {
  return std::any_of(words.begin() + 1, words.end(), [](std::string_view word) {
    return contains(word, "=") && is_identifier(word.substr(0, word.find('=')));
  });
}

}  // namespace

bool continues_argument(const std::string& argument, const Node& previous, const Node& next) {
  const bool only_a_comma_between =
      !previous.quoted && !next.quoted && next.type == Node::Type::scalar &&
      next.where.offset == previous.where.offset + previous.text.size() + 1;
  if (!only_a_comma_between) return false;
  for (const std::string_view wrapper : {"-Wl", "-Wp", "-Wa"}) {
    if (argument.substr(0, argument.find(',')) == wrapper) return !next.text.starts_with("-W");
  }
  return argument.starts_with('-') && contains(argument, "=") && !next.text.starts_with('-');
}

bool check_single_item(Key key, const Node& item, Diagnostics& diagnostics) {
  if (key == "run" || !contains(item.text, " ")) return true;
  const Strings words = split(item.text, " ");
  if (words.size() < 2) return true;
  const bool several = key->shape == Shape::defines
                           ? !item.quoted && reads_as_several_defines(words)
                           : reads_as_several_flags(words, item.quoted);
  if (several) {
    diagnostics.error(
        item.where, fmt::format("'{}' would be one argument, spaces included", item.text),
        fmt::format("write a list: {}: [{}]; quote a single NAME=VALUE whose value holds spaces",
                    key->name, join(words, ", ")));
  }
  return !several;
}

}  // namespace kgen
