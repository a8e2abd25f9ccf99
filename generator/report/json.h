// The JSON that commands print. This header takes seconds to compile, so few files include it.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace kgen {

using Json = nlohmann::ordered_json;

inline Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

// A path need not be UTF-8, so bad bytes are replaced.
inline std::string json_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Indented, and with a last line break.
inline std::string json_document(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace kgen
