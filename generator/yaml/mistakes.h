// Turns the parser's terse complaints into the mistake that was made, and its fix.
#pragma once

#include <optional>
#include <string>

#include "generator/yaml/diagnostics.h"
#include "rules/base/text.h"

namespace kgen {

struct SyntaxError {
  // In yaml-cpp's words.
  std::string complaint;
  Location where;
  // The start of the last value that was read.
  std::uint32_t last_offset = 0;
  // The innermost `[` or `{` that is open, if any.
  Location open_bracket;
  Strings anchors;
};

Diagnostic explain(const SyntaxError& error);
// For text that follows the end of the first document.
Diagnostic explain_leftover(const SyntaxError& error);
// `where` is on the `!`.
Diagnostic explain_tag(Location where);
// When the word at `where` holds `${name}`, `{name}` or the like.
std::optional<Diagnostic> explain_placeholder(Location where);
// When the line of `where` is indented with a tab.
std::optional<Diagnostic> explain_tab(Location where);

}  // namespace kgen
