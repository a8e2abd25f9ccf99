// What the plan tells the actions of a result that a compiler cache keeps whole.
#pragma once

#include <string>
#include <vector>

#include "generator/build_dir/layout.h"
#include "generator/exec/step_run.h"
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

  void fields(auto&& field) {
    field("recipe", recipe);
    field("result", output);
    field("built", built);
    field("source", sources);
    field("part", parts);
  }
};

// Asks the cache for several units at once.
struct CacheLookupSpec {
  static constexpr std::string_view action = "cache-lookup";
  std::string dyndep;
  // The headers behind the gates of that file, in their order.
  Strings precompiled;
  std::vector<CacheUnit> units;

  void fields(auto&& field) {
    field("dyndep", dyndep);
    field("precompiled", precompiled);
    field("unit", units);
  }
};

// Puts a unit's output in its place.
struct MaterializeSpec {
  static constexpr std::string_view action = "materialize";
  CacheUnit unit;

  void fields(auto&& field) { field("", unit); }
};

void run_cache_lookup(StepRun& step, const CacheLookupSpec& spec);
void run_materialize(StepRun& step, const MaterializeSpec& spec);

}  // namespace kgen
