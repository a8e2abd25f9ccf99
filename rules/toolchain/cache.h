// Keeps toolchains in files, each valid for as long as its observations hold.
#pragma once

#include <optional>

#include "rules/toolchain/toolchain.h"

namespace kgen {

// Nothing when every folder's file is absent, damaged or out of date.
std::optional<Toolchain> load_toolchain(const Strings& folders, Hash key);
// Passes over folders that cannot be written.
void store_toolchain(const Strings& folders, Hash key, const Toolchain& toolchain);
void forget_toolchain(const Strings& folders, Hash key);

}  // namespace kgen
