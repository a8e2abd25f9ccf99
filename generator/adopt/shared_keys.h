// The compile settings of one level of a project file, and what several of them have in common.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "generator/adopt/foreign_compile.h"

namespace kgen {

struct Keys {
  std::map<std::string_view, std::string> scalars;
  Strings defines;
  Strings include_dirs;
  // Each flag with its separate value.
  std::vector<Strings> flags;

  bool empty() const {
    return scalars.empty() && defines.empty() && include_dirs.empty() && flags.empty();
  }
};

Keys keys_of(const ForeignCompile& compile);

// Takes out of `levels` all that the level above can say for them with the same meaning.
Keys take_shared(const std::vector<Keys*>& levels);

}  // namespace kgen
