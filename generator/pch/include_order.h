// Which leading includes may change places, so that sources that list them differently still share
// a precompiled header.
#pragma once

#include <set>
#include <string>

#include "rules/base/text.h"

namespace kgen {

// A list of leading includes, cut where order starts to matter.
struct IncludeOrder {
  explicit IncludeOrder(const Strings& headers);

  // The opening run holds only headers of ROCm and of the standard library. ROCm's keep their
  // order; the standard's may be included in any order, before or after them.
  Strings rocm;
  std::set<std::string> standard;
  // Everything from the first other header on.
  Strings rest;

  // Whether including these before a source that starts with `source` changes nothing.
  bool can_precede(const IncludeOrder& source) const;
  // Whether they are only HIP's runtime and the standard library.
  bool is_runtime_only() const;
};

}  // namespace kgen
