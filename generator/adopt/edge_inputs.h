// What a compile's edge waits for, beside its source.
#pragma once

#include <set>

#include "generator/adopt/foreign_compile.h"

namespace kgen {

class EdgeInputs {
 public:
  explicit EdgeInputs(const ForeignBuild& build) : build_(build) {}

  // Sets `inputs`, `after` and `pool`. Returns what of the edge no key can say, if anything.
  std::string read(ForeignCompile& compile);

 private:
  using Files = std::set<std::string_view>;

  // The generated files that a goal stands for, behind any phony edges.
  const Files& files_behind(std::string_view goal);
  const Strings& simplest_spelling(const Strings& goals);

  const ForeignBuild& build_;
  std::unordered_map<std::string_view, Files> behind_;
  std::map<Strings, const Strings*> by_goals_;
  std::map<Files, Strings> by_files_;
};

}  // namespace kgen
