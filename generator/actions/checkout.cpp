#include "generator/actions/checkout.h"

#include "rules/system/files.h"

namespace kgen {

Hash Checkout::content_of(const CacheEntry::Read& read) {
  auto known = files_.find(read.path);
  if (known == files_.end()) known = files_.emplace(paths_.emplace_back(read.path), File()).first;
  File& file = known->second;
  if (read.stamp != 0) {
    if (!file.stamp) file.stamp = status_of(std::string(read.path)).value_or(FileStatus()).stamp();
    if (file.stamp == read.stamp) return read.content;
  }
  if (!file.content) {
    const std::optional<std::string> text = try_read_file(std::string(read.path));
    file.content = text ? hash_of(*text) : 0;
  }
  return *file.content;
}

bool Checkout::fits(const CacheEntry& entry, const KeptResult& result) {
  return entry.recipe == result.recipe && entry.parts.size() == result.parts.size() &&
         std::ranges::all_of(
             entry.reads,
             [&](const CacheEntry::Read& read) { return content_of(read) == read.content; }) &&
         hash_of(finder_.find(entry.search, entry.read_paths())) == entry.candidates;
}

Hash Checkout::latest_key(const KeptResult& result) {
  Hash key = result.recipe;
  for (const std::string& source : result.sources) key = hash_of(to_hex(content_of({source})), key);
  return key;
}

Hash Checkout::exact_key(const KeptResult& result, const CacheEntry& other) {
  Hash key = hash_of(finder_.find(other.search, other.read_paths()), latest_key(result));
  for (const CacheEntry::Read& read : other.reads) key = hash_of(to_hex(content_of(read)), key);
  return key;
}

}  // namespace kgen
