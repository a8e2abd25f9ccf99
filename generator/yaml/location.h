// A place in a file that kgen has read.
#pragma once

#include <cstdint>
#include <string>

namespace kgen {

struct SourceFile {
  // As messages show it.
  std::string name;
  // UTF-8 without a byte order mark; lines end in "\n".
  std::string text;
};

struct Location {
  // Null for a value from the command line or a default.
  const SourceFile* file = nullptr;
  std::uint32_t offset = 0;

  // `file:line:column`, counting from 1; "" without a file.
  std::string text() const;
  bool operator==(const Location&) const = default;
};

}  // namespace kgen
