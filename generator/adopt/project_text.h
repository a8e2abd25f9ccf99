// Writes the compiles that have no obstacle as a kgen.yaml.
#pragma once

#include <span>

#include "generator/adopt/foreign_compile.h"

namespace kgen {

inline constexpr std::string_view adopted_project_mark = "# Written by `kgen adopt`";

struct ProjectText {
  // Empty when there is no such compile. It belongs in a folder right under the build's.
  std::string yaml;
  // The content of `state::adopted_objects`.
  std::string objects;
  // In the order of the file.
  std::vector<ForeignCompile*> compiles;
  // By the offset from which they hold.
  std::map<size_t, std::span<ForeignCompile* const>> subjects;

  // The compiles that the text at `offset` speaks of.
  std::span<ForeignCompile* const> compiles_at(size_t offset) const {
    return std::prev(subjects.upper_bound(offset))->second;
  }
};

ProjectText project_text(ForeignBuild& build);

}  // namespace kgen
