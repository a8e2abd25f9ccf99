// How a build was adopted, and whether adopting it again would give the same files.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "rules/base/hash.h"

namespace kgen {

struct AdoptionRecord {
  // The command that checks it, which holds its options.
  Strings check;
  // Of kgen's place, the folder's and the environment. 0 until an adoption is complete.
  Hash origin = 0;
  // The stamp of each file that was read or written.
  std::map<std::string, Hash> files;

  void serialize(auto& members) { members(check, origin, files); }

  // `folder` is kgen's own in the other build, and absolute.
  static std::optional<AdoptionRecord> load(const std::string& folder);
  void save(const std::string& folder) const;
  static Hash present_origin(const std::string& folder);
  bool holds(const std::string& folder) const;
};

}  // namespace kgen
