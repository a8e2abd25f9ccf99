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

  std::string aligned() const;
  std::string markdown() const;
};

}  // namespace kgen
