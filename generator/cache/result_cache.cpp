#include "generator/cache/result_cache.h"

#include <utility>

#include "generator/cache/entry_from_records.h"
#include "generator/exec/tools.h"

namespace kgen {

bool ResultCache::fits(const CacheEntry& entry, const CacheUnit& result) {
  const auto holds = [&](const InputManifest& manifest) {
    const auto [known, is_new] = holds_.try_emplace(manifest.digest());
    if (is_new) {
      // All the rest of the build may be waiting.
      checker_.disk.look_at(manifest.reads);
      known->second = checker_.holds(manifest);
    }
    return known->second;
  };
  return entry.recipe == result.recipe && entry.parts.size() == result.parts.size() &&
         holds(entry.made) && std::ranges::all_of(entry.inputs, holds);
}

Hash ResultCache::latest_key(const CacheUnit& result) {
  Hash key = result.recipe;
  for (const std::string& source : result.sources) {
    key = hash_of(to_hex(checker_.disk.content_of({source})), key);
  }
  return key;
}

// It must not depend on how the reads are shared out, which goes with the precompiled headers.
Hash ResultCache::exact_key(const CacheUnit& result, const CacheEntry& other) {
  Strings facts;
  const auto add = [&](const InputManifest& then) {
    const InputManifest now = checker_.repeat(then);
    for (const FileUse& file : now.reads) facts.push_back(file.path + to_hex(file.content));
    append(facts, now.found.unread);
  };
  std::ranges::for_each(other.inputs, add);
  add(other.made);
  sort_unique(facts);
  return hash_of(facts, latest_key(result));
}

std::optional<Hash> ResultCache::consider(Lookup& lookup, const std::string& file) {
  lookup.file = file;
  lookup.packed = try_read_file(file).value_or("");
  std::optional<CacheEntry> entry = CacheEntry::unpack(lookup.packed);
  if (entry && !fits(*entry, lookup.result)) return exact_key(lookup.result, *entry);
  lookup.entry = std::move(entry);
  return std::nullopt;
}

void ResultCache::find(const std::vector<Lookup*>& lookups) {
  std::vector<Hash> keys;
  keys.reserve(lookups.size());
  for (const Lookup* lookup : lookups) keys.push_back(latest_key(lookup->result));
  const Strings latest = store_.fetch(keys);

  keys.clear();
  std::vector<Lookup*> left;
  for (size_t index = 0; index < lookups.size(); ++index) {
    if (const std::optional<Hash> key = consider(*lookups[index], latest[index])) {
      keys.push_back(*key);
      left.push_back(lookups[index]);
    }
  }
  const Strings exact = store_.fetch(keys);
  for (size_t index = 0; index < left.size(); ++index) consider(*left[index], exact[index]);
}

void ResultCache::keep(const CacheUnit& result) {
  const std::string packed = entry_from_records(step_.layout, result);
  const std::optional<CacheEntry> entry = CacheEntry::unpack(packed);
  if (!entry) return;
  store_.put(latest_key(result), packed);
  const auto needs_more_than_sources = [&](const InputManifest& manifest) {
    return std::ranges::any_of(
        manifest.reads, [&](const FileUse& file) { return !has(result.sources, file.path); });
  };
  if (needs_more_than_sources(entry->made) ||
      std::ranges::any_of(entry->inputs, needs_more_than_sources)) {
    store_.put(exact_key(result, *entry), packed);
  }
}

void adopt_inputs(StepRun& step, const CacheEntry& entry) {
  for (const InputManifest& manifest : entry.inputs) step.adopt(manifest);
  for (const FileUse& file : entry.made.reads) step.note_read(file.path);
}

void commit_entry(StepRun& step, const CacheEntry& entry) {
  report_or_throw(step, {.output = std::string(entry.messages)});
  step.record.assembler_files = entry.assembler_files;
  step.commit(entry.output);
}

}  // namespace kgen
