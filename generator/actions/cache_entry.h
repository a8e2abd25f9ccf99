// A whole result as a compiler cache keeps it, with the evidence of what it was made from.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generator/actions/header_search.h"
#include "rules/system/hash.h"

namespace kgen {

// Its views point into bytes that the caller keeps.
struct CacheEntry {
  struct Read {
    std::string_view path;
    Hash content = 0;
    // Of a toolchain's header, and else 0. It spares reading the file on the same machine.
    Hash stamp = 0;
  };

  Hash recipe = 0;
  // Every file that its steps read and did not make.
  std::vector<Read> reads;
  HeaderSearch search;
  // Of the paths that the search could find.
  Hash candidates = 0;
  // As in the output's Record.
  Strings assembler_files;
  // What the tools printed.
  std::string_view messages;
  std::string_view output;
  // In the order of `KeptResult::parts`.
  std::vector<std::string_view> parts;

  std::vector<std::string_view> read_paths() const;

  std::string pack() const;
  // Nothing for any other bytes.
  static std::optional<CacheEntry> unpack(std::string_view bytes);
};

}  // namespace kgen
