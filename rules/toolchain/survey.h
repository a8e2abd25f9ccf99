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
class Survey {
 public:
  bool has_file(const std::string& path);
  bool has_folder(const std::string& path);
  // The paths in `folder` whose names match, the highest version number first.
  Strings matches(const std::string& folder, const std::string& pattern);
  // Adds a file or folder to `watched`, with the folders of the symbolic links that lead to it.
  // The result changes when it is touched or replaced, or when one of the links is repointed.
  Hash watch(const std::string& path);

  Strings watched() const;
  std::vector<Observation> observations() const;

 private:
  void observe(const std::string& path, const std::string& pattern = {});

  mutable std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, Hash> seen_;
  Strings watched_;
};

bool still_holds(const Observation& observation);

}  // namespace kgen
