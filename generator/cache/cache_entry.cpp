#include "generator/cache/cache_entry.h"

#include <cstring>

#include "rules/base/packed_file.h"

namespace kgen {
namespace {

constexpr std::string_view entry_mark = "kgen result 3";

// An uncompressed bundle holds its parts as they are, and then their places are enough.
struct StoredPart {
  size_t start = 0;
  size_t size = 0;
  std::string_view own_bytes;

  void serialize(auto& members) { members(start, size, own_bytes); }
};

struct StoredEntry {
  CacheEntry entry;
  std::vector<StoredPart> parts;

  void serialize(auto& members) {
    members(entry.recipe, entry.inputs, entry.made, entry.assembler_files, entry.messages,
            entry.output, parts);
  }
};

// Its paths go into depfiles, where a line break would start another rule.
bool has_only_paths_of_one_line(const CacheEntry& entry) {
  const auto is_one_line = [](const std::string& path) { return !contains(path, "\n"); };
  const auto is_sound = [&](const InputManifest& manifest) {
    return std::ranges::all_of(manifest.reads, is_one_line, &FileUse::path);
  };
  return is_sound(entry.made) && std::ranges::all_of(entry.inputs, is_sound) &&
         std::ranges::all_of(entry.assembler_files, is_one_line);
}

}  // namespace

std::string CacheEntry::pack() const {
  StoredEntry stored{*this};
  for (const std::string_view part : parts) {
    const auto* found =
        static_cast<const char*>(memmem(output.data(), output.size(), part.data(), part.size()));
    stored.parts.push_back(found != nullptr
                               ? StoredPart{static_cast<size_t>(found - output.data()), part.size()}
                               : StoredPart{.own_bytes = part});
  }
  return kgen::pack(entry_mark, stored);
}

std::optional<CacheEntry> CacheEntry::unpack(std::string_view bytes) {
  std::optional<StoredEntry> stored = kgen::unpack<StoredEntry>(entry_mark, bytes);
  if (!stored || !has_only_paths_of_one_line(stored->entry)) return std::nullopt;
  CacheEntry& entry = stored->entry;
  for (const auto& [start, size, own_bytes] : stored->parts) {
    if (start > entry.output.size()) return std::nullopt;
    entry.parts.push_back(own_bytes.empty() ? entry.output.substr(start, size) : own_bytes);
  }
  return std::move(entry);
}

}  // namespace kgen
