#include "generator/actions/evidence.h"

#include <limits>
#include <map>

#include "generator/actions/cache_entry.h"
#include "generator/state/record.h"

namespace kgen {
namespace {

bool reads_the_clock(std::string_view text) {
  return contains(text, "__DATE__") || contains(text, "__TIME__") ||
         contains(text, "__TIMESTAMP__");
}

// Each method returns whether all is still as the steps saw it.
class EvidenceGatherer {
 public:
  EvidenceGatherer(const Layout& layout, const KeptResult& result)
      : layout_(layout), result_(result) {}

  std::string gather() {
    entry_.recipe = result_.recipe;
    const std::string output = read_file(result_.built);
    if (!follow({result_.built, 0, hash_of(output)})) return {};
    for (const auto& [path, read] : reads_) {
      entry_.reads.push_back({path, read.content, read.stamp});
    }
    const Strings candidates = CandidateFinder().find(entry_.search, entry_.read_paths());
    entry_.candidates = hash_of(candidates);
    const auto came_later = [&](const std::string& path) {
      return !reads_.contains(path) &&
             status_of(path).value_or(FileStatus()).changed > first_search_;
    };
    if (std::ranges::any_of(candidates, came_later)) return {};
    entry_.messages = messages_;
    entry_.output = output;
    entry_.parts = {parts_.begin(), parts_.end()};
    return entry_.pack();
  }

 private:
  bool follow(const FileUse& made) {
    const std::optional<Record> record = Record::load(layout_, made.path);
    if (!record || record->output.content != made.content || !add(*record)) return false;
    messages_ += record->messages;
    if (made.path == result_.built) entry_.assembler_files = record->assembler_files;
    return add_part(made) && follow_precompiled(record->precompiled);
  }

  // It was made before the compile, perhaps from other files than those the compile would find.
  bool follow_precompiled(const std::string& header) {
    if (header.empty() || !precompiled_.insert(header).second) return true;
    const std::optional<Record> record = Record::load(layout_, header);
    return record && add(*record);
  }

  bool add(const Record& record) {
    const bool searches = !record.include_dirs.empty();
    if (searches) first_search_ = std::min(first_search_, record.settled_at);
    entry_.search.add_folders(layout_, record.include_dirs);
    const auto add_file = [&](const FileUse& use) { return add_project_read(use, searches); };
    const auto add_made = [&](const FileUse& use) {
      if (use.path.starts_with(layout_.in_state("pch/"))) return follow_precompiled(use.path);
      const bool is_own =
          use.path.starts_with(layout_.in_state("obj/")) && !has(result_.sources, use.path);
      return is_own ? follow(use) : add_file(use);
    };
    return record.settled_at != 0 && std::ranges::all_of(record.made, add_made) &&
           std::ranges::all_of(record.files, add_file) && add_system_reads(record.system_set);
  }

  bool add_part(const FileUse& made) {
    const auto part = std::ranges::find(result_.parts, made.path);
    if (part == result_.parts.end()) return true;
    std::string& bytes = parts_[static_cast<size_t>(part - result_.parts.begin())];
    bytes = try_read_file(made.path).value_or("");
    return hash_of(bytes) == made.content;
  }

  bool add_project_read(const FileUse& use, bool is_searched) {
    const std::optional<std::string> text = try_read_file(use.path);
    if (!text || (is_searched && reads_the_clock(*text))) return false;
    const Hash content = hash_of(*text);
    reads_[use.path] = {.content = content};
    if (is_searched) entry_.search.add_project_file(layout_, use.path, *text);
    // A file outside the project is recorded without its content.
    return use.content != 0 ? use.content == content : use.identity == identity_of(use.path);
  }

  bool add_system_reads(const std::string& set) {
    if (set.empty() || !system_sets_.insert(set).second) return true;
    const std::optional<std::vector<FileUse>> headers = load_system_set(layout_, set);
    return headers && std::ranges::all_of(*headers, [&](const FileUse& header) {
             if (!reads_.contains(header.path)) add_system_read(header.path);
             return identity_of(header.path) == header.identity;
           });
  }

  void add_system_read(const std::string& path) {
    const Hash stamp = status_of(path).value_or(FileStatus()).stamp();
    const std::string text = try_read_file(path).value_or("");
    reads_[path] = {.content = hash_of(text), .stamp = stamp};
    entry_.search.add_system_file(text);
  }

  const Layout& layout_;
  const KeptResult& result_;
  CacheEntry entry_;
  std::set<std::string> precompiled_;
  std::set<std::string> system_sets_;
  std::string messages_;
  Strings parts_{result_.parts.size()};
  std::map<std::string, CacheEntry::Read> reads_;
  FileTime first_search_ = std::numeric_limits<FileTime>::max();
};

}  // namespace

std::string entry_from_records(const Layout& layout, const KeptResult& result) {
  return EvidenceGatherer(layout, result).gather();
}

}  // namespace kgen
