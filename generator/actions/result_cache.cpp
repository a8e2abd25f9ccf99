#include "generator/actions/result_cache.h"

#include <atomic>
#include <future>
#include <utility>

#include "generator/actions/evidence.h"
#include "generator/exec/tools.h"

namespace kgen {

ResultCache::File& ResultCache::file_at(std::string_view path) {
  const auto known = files_.find(path);
  return known != files_.end() ? known->second : files_[paths_.emplace_back(path)];
}

Hash ResultCache::File::content_for(const CacheEntry::Read& read) {
  if (read.stamp != 0) {
    if (!stamp) stamp = status_of(std::string(read.path)).value_or(FileStatus()).stamp();
    if (stamp == read.stamp) return read.content;
  }
  if (!content) {
    const std::optional<std::string> text = try_read_file(std::string(read.path));
    content = text ? hash_of(*text) : 0;
  }
  return *content;
}

void ResultCache::look_at(const std::vector<CacheEntry::Read>& reads) {
  std::vector<std::pair<File*, const CacheEntry::Read*>> unseen;
  for (const CacheEntry::Read& read : reads) {
    if (!files_.contains(read.path)) unseen.emplace_back(&file_at(read.path), &read);
  }
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t index = 0; (index = next++) < unseen.size();) {
      unseen[index].first->content_for(*unseen[index].second);
    }
  };
  constexpr size_t files_worth_a_thread = 150;
  constexpr size_t most_helpers = 3;
  std::vector<std::future<void>> helpers(
      std::min(unseen.size() / files_worth_a_thread, most_helpers));
  for (std::future<void>& helper : helpers) helper = std::async(std::launch::async, work);
  work();
}

bool ResultCache::fits(const CacheEntry& entry, const KeptResult& result) {
  const auto is_same = [&](const CacheEntry::Read& read) {
    return content_of(read) == read.content;
  };
  return entry.recipe == result.recipe && entry.parts.size() == result.parts.size() &&
         std::ranges::all_of(entry.reads, is_same) &&
         hash_of(finder_.find(entry.search, entry.read_paths())) == entry.candidates;
}

Hash ResultCache::latest_key(const KeptResult& result) {
  Hash key = result.recipe;
  for (const std::string& source : result.sources) key = hash_of(to_hex(content_of({source})), key);
  return key;
}

Hash ResultCache::exact_key(const KeptResult& result, const CacheEntry& other) {
  Hash key = hash_of(finder_.find(other.search, other.read_paths()), latest_key(result));
  for (const CacheEntry::Read& read : other.reads) key = hash_of(to_hex(content_of(read)), key);
  return key;
}

std::optional<Hash> ResultCache::consider(Lookup& lookup, const std::string& file) {
  lookup.file = file;
  lookup.packed = try_read_file(file).value_or("");
  std::optional<CacheEntry> entry = CacheEntry::unpack(lookup.packed);
  if (entry) look_at(entry->reads);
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

void ResultCache::note_reads(const CacheEntry& entry) {
  for (const CacheEntry::Read& read : entry.reads) {
    if (!std::exchange(file_at(read.path).is_noted, true)) step_.note_read(std::string(read.path));
  }
  for (const std::string& folder : entry.search.folders) {
    append_new(step_.record.include_dirs, folder);
  }
}

void ResultCache::keep(const KeptResult& result) {
  const std::string packed = entry_from_records(step_.layout, result);
  const std::optional<CacheEntry> entry = CacheEntry::unpack(packed);
  if (!entry) return;
  store_.put(latest_key(result), packed);
  if (entry->reads.size() > result.sources.size()) store_.put(exact_key(result, *entry), packed);
}

void commit_entry(StepRun& step, const CacheEntry& entry) {
  pass_on(step, {.output = std::string(entry.messages)});
  step.record.assembler_files = entry.assembler_files;
  step.commit(entry.output);
}

}  // namespace kgen
