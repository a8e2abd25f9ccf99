// Finds and keeps the entries of results. Each is kept under two keys: the latest that was made
// from these sources, and the one made from exactly these headers. The first tells which to
// compare.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "generator/cache/cache_entry.h"
#include "generator/cache/cache_store.h"
#include "generator/cache/cache_unit.h"

namespace kgen {

// It stays where it is, since `entry` points into `packed`.
struct Lookup {
  CacheUnit result;
  // The file last looked at, and its bytes. `entry` is set if they fit this checkout.
  std::string file;
  std::string packed;
  std::optional<CacheEntry> entry;
};

// Looks at each file of the checkout once, however many entries ask.
class ResultCache {
 public:
  explicit ResultCache(StepRun& step) : step_(step), store_(step) {}

  Hash latest_key(const CacheUnit& result);
  // Returns the key of the entry that would fit in place of this one, if it is another's.
  std::optional<Hash> consider(Lookup& lookup, const std::string& file);
  // Asks for all at once.
  void find(const std::vector<Lookup*>& lookups);
  // Once `result.built` has its record.
  void keep(const CacheUnit& result);

  const std::string& complaint() const { return store_.complaint(); }

 private:
  bool fits(const CacheEntry& entry, const CacheUnit& result);
  Hash exact_key(const CacheUnit& result, const CacheEntry& other);

  StepRun& step_;
  CacheStore store_;
  InputChecker checker_;
  // By digest, since most results share those of the toolchain.
  std::unordered_map<Hash, bool> holds_;
};

// Makes the step depend on all that the entry was made from.
void adopt_inputs(StepRun& step, const CacheEntry& entry);
// Ends the step as if it had made the entry's output, messages and all.
void commit_entry(StepRun& step, const CacheEntry& entry);

}  // namespace kgen
