// A whole result as a compiler cache keeps it, with the input manifests of what it was made from.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generator/deps/input_manifest.h"
#include "rules/base/hash.h"

namespace kgen {

// Its views point into bytes that the caller keeps.
struct CacheEntry {
  Hash recipe = 0;
  // What its steps read and sought, and the outputs of other steps that they read.
  std::vector<InputManifest> inputs;
  InputManifest made;
  // As in the output's Record.
  Strings assembler_files;
  // What the tools printed.
  std::string_view messages;
  std::string_view output;
  // In the order of `CacheUnit::parts`.
  std::vector<std::string_view> parts;

  std::string pack() const;
  // Nothing for any other bytes.
  static std::optional<CacheEntry> unpack(std::string_view bytes);
};

}  // namespace kgen
