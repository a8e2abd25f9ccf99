// Which of a target's source entries hold for each file that they match.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "generator/project/values.h"

namespace kgen {

struct SourceEntry {
  const Block* block = nullptr;
  // Its filters keep the architecture.
  bool is_wanted = true;
  // It stands under a condition on the architecture, and there is none to test.
  bool is_undecided = false;
};

// One compile of a file.
struct SourceMatch {
  std::string path;
  Location where;
  bool from_glob = false;
  // In the order in which their settings apply.
  std::vector<SourceEntry> entries;

  bool is_wanted() const;
};

// An entry with settings wins over a bare one, and a name over a glob. Globs with settings add up.
// Two names that both have settings are two compiles.
class SourceList {
 public:
  // `match` has one entry.
  void add(SourceMatch match);
  // Those that lost to a later one are no longer wanted.
  std::vector<SourceMatch>& matches() { return matches_; }

 private:
  std::vector<SourceMatch> matches_;
  // By path: the index of the match that has won so far.
  std::unordered_map<std::string, size_t> winners_;
};

}  // namespace kgen
