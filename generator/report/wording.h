// Counts and lists within a sentence.
#pragma once

#include <fmt/format.h>

#include "rules/base/text.h"

namespace kgen {

// As in "1 step" and "2 steps".
inline std::string counted(size_t number, std::string_view noun) {
  return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
}

// As in "a, b and 7 more".
inline std::string first_few(Strings items, size_t most = 10) {
  if (items.size() <= most) return join(items, ", ");
  const size_t more = items.size() - most;
  items.resize(most);
  return fmt::format("{} and {} more", join(items, ", "), more);
}

}  // namespace kgen
