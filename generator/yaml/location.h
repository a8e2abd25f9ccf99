// A place in a file that kgen has read.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kgen {

struct SourceFile {
  // As messages show it.
  std::string name;
  // UTF-8 without a byte order mark; lines end in "\n".
  std::string text;
  // Filled when a line's number is first asked for.
  mutable std::vector<std::uint32_t> line_starts;
};

struct Location {
  // Null for a value from the command line or a default.
  const SourceFile* file = nullptr;
  std::uint32_t offset = 0;

  // `file:line:column`, counting from 1; "" without a file.
  std::string text() const;
  // The line that holds this place, without its "\n". Needs a file.
  std::string_view line() const;
  // The offset at which that line starts.
  std::uint32_t line_start() const;
  bool operator==(const Location&) const = default;
};

}  // namespace kgen
