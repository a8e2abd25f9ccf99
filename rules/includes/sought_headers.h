// The files whose mere arrival could change what a header means, though it has never read them.
#pragma once

#include <string_view>

#include "rules/system/text.h"

namespace kgen {

struct SoughtHeaders {
  // What `__has_include` and `__has_embed` ask for.
  Strings tested;
  // Names from their `../` on, which reach out of the folders that are searched.
  Strings climbing;
  // A test whose name comes from a macro, so that any new file may be its answer.
  bool tests_through_macro = false;

  static SoughtHeaders in(std::string_view text);
};

}  // namespace kgen
