// What the plan tells the actions of a result that a compiler cache keeps whole.
#pragma once

#include <string>
#include <vector>

#include "generator/build_dir/layout.h"
#include "rules/base/hash.h"

namespace kgen {

struct CacheUnit {
  // Of its steps and their tools.
  Hash recipe = 0;
  std::string output;
  // Where its steps leave it when the cache has none.
  std::string built;
  // What its steps are given and do not make.
  Strings sources;
  // The code objects on the way to it, which outputs.json lists.
  Strings parts;

  // Holds the cache's entry, or nothing when the steps must run.
  std::string entry_path(const Layout& layout) const;

  // An action's options may hold those of several, one after another.
  Strings options() const;
  static std::vector<CacheUnit> parse(const Strings& options);
};

}  // namespace kgen
