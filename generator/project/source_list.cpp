#include "generator/project/source_list.h"

namespace kgen {
namespace {

enum class Rank : std::uint8_t { bare_glob, bare_name, detailed_glob, detailed_name };

Rank rank_of(const SourceMatch& match) {
  const bool is_detailed =
      std::ranges::any_of(match.entries.front().block->values.items,
                          [](const Value& value) { return value.key != "path"; });
  if (is_detailed) return match.from_glob ? Rank::detailed_glob : Rank::detailed_name;
  return match.from_glob ? Rank::bare_glob : Rank::bare_name;
}

}  // namespace

bool SourceMatch::is_wanted() const {
  return !entries.empty() && std::ranges::all_of(entries, &SourceEntry::is_wanted);
}

void SourceList::add(SourceMatch match) {
  const auto [winner, is_new] = winners_.emplace(match.path, matches_.size());
  if (!is_new) {
    SourceMatch& earlier = matches_[winner->second];
    const Rank rank = rank_of(match);
    const SourceEntry& entry = match.entries.front();
    if (rank < rank_of(earlier)) return;
    if (rank > rank_of(earlier)) {
      earlier.entries.clear();
    } else if (rank != Rank::detailed_name) {
      // The host pass sees no setting that depends on the architecture.
      const bool adds = rank == Rank::detailed_glob && !entry.is_undecided &&
                        earlier.entries.back().block != entry.block;
      if (adds) earlier.entries.push_back(entry);
      return;
    }
    winner->second = matches_.size();
  }
  matches_.push_back(std::move(match));
}

}  // namespace kgen
