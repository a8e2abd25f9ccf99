#include "generator/report/json_parts.h"

#include <nlohmann/json.hpp>

#include "generator/graph/json_text.h"

namespace kgen::as_json {

std::string text(std::string_view value) {
  std::string json;
  append_json_string(json, value);
  return json;
}

std::string text_or_null(std::string_view value) { return value.empty() ? "null" : text(value); }

std::string texts(const Strings& values) {
  Strings items;
  for (const std::string& value : values) items.push_back(text(value));
  return array(items);
}

std::string array(const Strings& items) { return "[" + join(items, ",") + "]"; }

std::string object(const Members& members) {
  Strings items;
  for (const auto& [name, value] : members) items.push_back(text(name).append(":").append(value));
  return "{" + join(items, ",") + "}";
}

std::string document(const Members& members) {
  return nlohmann::ordered_json::parse(object(members)).dump(2) + "\n";
}

}  // namespace kgen::as_json
