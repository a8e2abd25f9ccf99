#include "rules/includes/sought_headers.h"

namespace kgen {
namespace {

// Each runs from `start` up to the first of `ends`.
std::vector<std::string_view> passages(std::string_view text, std::string_view start,
                                       std::string_view ends) {
  std::vector<std::string_view> found;
  for (size_t at = 0; (at = text.find(start, at)) != std::string_view::npos;
       at += found.back().size()) {
    found.push_back(text.substr(at, text.find_first_of(ends, at) - at));
  }
  return found;
}

}  // namespace

SoughtHeaders SoughtHeaders::in(std::string_view text) {
  SoughtHeaders sought;
  for (const std::string_view name : passages(text, "../", "\">\n")) {
    sought.climbing.emplace_back(name);
  }
  for (const std::string_view test : passages(text, "__has_", ")\n")) {
    if (!test.starts_with("__has_include") && !test.starts_with("__has_embed")) continue;
    const Strings pieces = split(test, "<>\"");
    for (size_t index = 1; index < pieces.size(); ++index) sought.tested.push_back(pieces[index]);
    const bool is_fallback = std::string_view(text.begin(), test.begin()).ends_with("define ");
    if (pieces.size() == 1 && contains(test, "(") && !is_fallback) {
      sought.tests_through_macro = true;
    }
  }
  return sought;
}

}  // namespace kgen
