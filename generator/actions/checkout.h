// Whether a cache's entry was made from the files as they are here and now.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>

#include "generator/actions/cache_entry.h"
#include "generator/state/kept_result.h"

namespace kgen {

// Looks at each file once, however many entries ask.
class Checkout {
 public:
  bool fits(const CacheEntry& entry, const KeptResult& result);

  // Holds the entry last made from these sources, whatever their headers were.
  Hash latest_key(const KeptResult& result);
  // Holds the entry made from the files that `other` read, as they are now.
  Hash exact_key(const KeptResult& result, const CacheEntry& other);

 private:
  struct File {
    std::optional<Hash> stamp;
    std::optional<Hash> content;
  };

  // 0 for what cannot be read.
  Hash content_of(const CacheEntry::Read& read);

  std::deque<std::string> paths_;
  std::unordered_map<std::string_view, File> files_;
  CandidateFinder finder_;
};

}  // namespace kgen
