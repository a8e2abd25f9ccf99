// Just enough of the C preprocessor's first phases to read directives and identifiers.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>

namespace kgen {

struct SourceLine {
  // The word after `#`; empty for a line of code.
  std::string_view directive;
  // The rest, trimmed, with comments blanked.
  std::string_view text;
};

class LineReader {
 public:
  explicit LineReader(std::string_view text);

  // The next line that is not blank. It lasts until the next call.
  std::optional<SourceLine> next();

 private:
  void read_line();
  bool skip_continuation();
  void skip_comment();
  void copy_literal();

  std::string_view rest_;
  std::string line_;
};

using Words = std::unordered_set<std::string>;

// Adds every identifier that a macro could replace and, after `<`, the first part of every path
// that the text may include.
void collect_words(std::string_view text, Words& words);

// The macro that makes a second inclusion empty, "" for `#pragma once`, and nothing without either.
std::optional<std::string> include_guard(std::string_view text);

}  // namespace kgen
