// JSON put together from text, so that the commands need not compile the JSON library.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rules/base/text.h"

namespace kgen::as_json {

// Each value is JSON already.
using Members = std::vector<std::pair<std::string, std::string>>;

std::string text(std::string_view value);
std::string text_or_null(std::string_view value);
std::string texts(const Strings& values);
std::string array(const Strings& items);
std::string object(const Members& members);
// Indented, and with a last line break.
std::string document(const Members& members);

}  // namespace kgen::as_json
