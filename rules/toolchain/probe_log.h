// Looks at the disk and keeps a record, so that a search can be known to hold without repeating it.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "rules/toolchain/toolchain.h"

namespace kgen {

// Several threads may share one.
class ProbeLog {
 public:
  bool has_file(const std::string& path);
  bool has_folder(const std::string& path);
  // The paths in `folder` whose names match, the highest version number first.
  Strings matches(const std::string& folder, const std::string& pattern);
  // The hash of a file's bytes; 0 when there is none.
  Hash content_of(const std::string& path);
  // Notices when the path is edited or replaced, or leads elsewhere through a link.
  void observe(const std::string& path, const std::string& pattern = {});

  std::vector<Observation> observations() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, Hash> seen_;
  // By stamp: the programs share their largest libraries.
  std::map<Hash, Hash> contents_;
};

bool still_holds(const Observation& observation);

}  // namespace kgen
