// Carries a struct from the plan to an action, as NAME=VALUE words on the action's command line.
// The struct names its members in `void fields(auto&& field)`. Empty ones are left out.
#pragma once

#include <charconv>
#include <type_traits>

#include "rules/base/hash.h"
#include "rules/base/text.h"

namespace kgen {

template <typename Struct>
concept HasFields = requires(Struct value) { value.fields([](std::string_view, auto&) {}); };

struct FieldWriter {
  Strings& words;

  template <typename Field>
  void operator()(std::string_view name, Field& field) const {
    if constexpr (HasFields<Field>) {
      field.fields(*this);
    } else if constexpr (std::is_same_v<Field, std::string>) {
      if (!field.empty()) add(name, field);
    } else if constexpr (std::is_scalar_v<Field>) {
      if (field != Field()) add(name, std::to_string(static_cast<Hash>(field)));
    } else if constexpr (std::is_same_v<Field, Strings>) {
      for (const std::string& item : field) add(name, item);
    } else {
      // The list's own name starts each struct in it.
      for (auto& item : field) {
        add(name, "");
        item.fields(*this);
      }
    }
  }

  void add(std::string_view name, std::string_view value) const {
    words.emplace_back(name).append("=").append(value);
  }
};

struct FieldReader {
  std::string_view key;
  std::string_view value;

  template <typename Field>
  void operator()(std::string_view name, Field& field) const {
    if constexpr (HasFields<Field>) {
      field.fields(*this);
    } else if constexpr (std::is_same_v<Field, std::string>) {
      if (name == key) field = value;
    } else if constexpr (std::is_scalar_v<Field>) {
      if (name == key) field = static_cast<Field>(number());
    } else if constexpr (std::is_same_v<Field, Strings>) {
      if (name == key) field.emplace_back(value);
    } else {
      if (name == key) field.emplace_back();
      if (!field.empty()) field.back().fields(*this);
    }
  }

  Hash number() const {
    Hash result = 0;
    std::from_chars(value.data(), value.data() + value.size(), result);
    return result;
  }
};

template <HasFields Struct>
Strings write_fields(Struct value) {
  Strings words;
  value.fields(FieldWriter{words});
  return words;
}

template <HasFields Struct>
Struct read_fields(const Strings& words) {
  Struct result;
  for (const std::string_view word : words) {
    const size_t equals = word.find('=');
    result.fields(FieldReader{word.substr(0, equals), word.substr(equals + 1)});
  }
  return result;
}

}  // namespace kgen
