// The flags under which a shortcut is known to give the bytes and messages of a plain compile.
// Any other flag takes the plain path. A test goes through the whole list.
#pragma once

#include <span>

#include "rules/base/text.h"

namespace kgen {

// A flag that allows one allows those before it.
enum class Shortcut : std::uint8_t {
  // The host pass is compiled around a placeholder for its fat binary.
  placeholder,
  precompiled_header,
  // Front and back end are separate steps.
  split
};

struct AllowedFlags {
  Shortcut up_to;
  // Between spaces. In `-DNAME=1`, spelled `-D*NAME=1`, any text may stand in place of the sample
  // after the `*`. A `|` stands between a flag and its separate value.
  std::string_view patterns;
};

std::span<const AllowedFlags> allowed_flags();
// The first flag that stands in the way, or "".
std::string obstacle_to(Shortcut shortcut, const Strings& flags);

}  // namespace kgen
