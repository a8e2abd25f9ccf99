// How a `verbatim` project's commands spell its paths: as they are written.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "generator/yaml/location.h"
#include "rules/base/hash.h"

namespace kgen {

class Spellings {
 public:
  // `written` stands at `where`, in a file in `folder`, and means `absolute`.
  void note(const std::string& absolute, Location where, std::string_view folder,
            std::string_view written);
  // For a command that runs in `from`. Nothing for a path that no one wrote, such as a glob's.
  std::optional<std::string> of(const std::string& absolute, Location where,
                                std::string_view from) const;

 private:
  struct Spelling {
    // Where the leading `..` of a relative path end; empty for an absolute one.
    std::string base;
    std::string rest;
  };

  std::unordered_map<Hash, Spelling> spellings_;
};

}  // namespace kgen
