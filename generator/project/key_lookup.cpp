#include "generator/project/key_lookup.h"

#include <fmt/format.h>

#include <bit>

#include "generator/project/scalars.h"

namespace kgen {
namespace {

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

bool is_dispensable(Key key) {
  const bool steers = key == "when" || key == "language" || key->shape == Shape::archs;
  return key == "project" || ((key->places & places::defaults) != 0 && !steers);
}

KeyLookup report_unknown(const Entry& entry, Places place, std::optional<Kind> kind,
                         Diagnostics& diagnostics) {
  Strings allowed;
  for (const KeyInfo& info : key_table) {
    if ((info.places & place) != 0 && (!kind || is_among(*kind, info.kinds)))
      allowed.emplace_back(info.name);
  }
  const std::string hint = choice_hint(entry.key, allowed, "the keys here are");
  const std::string message = fmt::format("unknown key '{}' {}", entry.key, place_name(place));
  if (contains(entry.key, ":")) {
    diagnostics.error(entry.where, message, "put a space after the colon");
    return {};
  }
  diagnostics.error(entry.where, message, hint);
  for (const KeyInfo& meant : key_table) {
    if (contains(hint, fmt::format("'{}'", meant.name))) {
      return {.is_dispensable = is_dispensable(Key(meant))};
    }
  }
  // Such as `description: ...`.
  return {.is_dispensable = entry.value.type == Node::Type::scalar &&
                            (place & (places::file | places::target)) != 0};
}

}  // namespace

KeyLookup look_up_key(const Entry& entry, Places place, std::optional<Kind> kind,
                      Diagnostics& diagnostics) {
  const bool holds_anchors = entry.key.starts_with("x-") || entry.key.starts_with('.');
  if (holds_anchors && (place & places::file) != 0) return {};
  const auto* found = std::ranges::find(key_table, entry.key, &KeyInfo::name);
  if (found == key_table.end()) return report_unknown(entry, place, kind, diagnostics);
  const Key key(*found);
  if ((key->places & place) != 0) return {key, is_dispensable(key)};
  const bool is_setting = (key->places & places::defaults) != 0 && (place & places::file) != 0;
  diagnostics.error(entry.where, fmt::format("'{}' cannot stand {}", entry.key, place_name(place)),
                    fmt::format("put it {}{}; check the indentation", place_name(key->places),
                                is_setting ? " or in 'defaults'" : ""));
  return {.is_dispensable = is_dispensable(key)};
}

}  // namespace kgen
