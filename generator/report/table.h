// Rows of text as aligned columns or as a Markdown table.
#pragma once

#include <string>
#include <vector>

#include "rules/base/text.h"

namespace kgen {

struct Table {
  struct Column {
    std::string heading;
    bool align_right = false;
  };

  std::vector<Column> columns;
  // One cell for each column. Cells are plain text, and stay so in both forms.
  std::vector<Strings> rows;

  // With a `most_width`, the cells of the last column are shortened to fit it.
  std::string aligned(size_t most_width = 0) const;
  // Of the longest aligned line.
  size_t width() const;
  std::string markdown() const;
};

// Control characters would break a row apart or steer the terminal.
std::string printable(std::string_view cell);
std::string markdown_text(std::string_view cell);
// With `...` in place of its middle, if it has more than `size` bytes.
std::string shortened(const std::string& text, size_t size);

}  // namespace kgen
