// Catches a variable that is written in another tool's way, such as ${name}.
#pragma once

#include <string_view>

#include "generator/project/scope.h"

namespace kgen {

// Text without any of these holds no variable, in any spelling.
inline constexpr std::string_view placeholder_marks = "${@%<";

// Without those of the toolchain, which a script may well use for its own, as in ${opt}.
const Strings& built_in_names();

// Throws a Failure.
void refuse_placeholders(const Scope& scope, Key key, std::string_view text);

}  // namespace kgen
