// A file as a step saw it.
#pragma once

#include <string>

#include "rules/base/hash.h"

namespace kgen {

struct FileUse {
  // From Ninja's folder, or absolute.
  std::string path;
  // While the file has this stamp, it has this content.
  Hash stamp = 0;
  Hash content = 0;
  // Any other stamp is a change: the file is too large to read, or its mtime enters the output.
  bool is_by_stamp = false;

  bool operator==(const FileUse&) const = default;
  void serialize(auto& members) { members(path, stamp, content, is_by_stamp); }
};

}  // namespace kgen
