// The variables that name parts of the toolchain.
#pragma once

#include <optional>
#include <string>

#include "rules/toolchain/toolchain.h"

namespace kgen {

const Strings& toolchain_variables();

// Nothing for another name. A part that is missing has a `problem`, and a path that leads nowhere.
std::optional<Program> toolchain_variable(const Toolchain& toolchain, const std::string& name);

}  // namespace kgen
