// kgen adopt, and kgen-ninja, which adopts a build and runs Ninja on it.
#pragma once

#include <cstdint>

#include "generator/cli/options.h"

namespace kgen {

void command_adopt(const Options& options);

// The name of kgen's folder for a manifest: `kgen` for build.ninja, `kgen-X` for build-X.ninja.
std::string adoption_name(std::string_view manifest);

enum class Adoption : std::uint8_t {
  // Even a build without HIP compiles, which may gain some.
  always,
  where_it_helps
};

// Adopts `options.manifest` in the present folder. Returns whether it did.
bool adopt_build(const Options& options, Adoption when);

// Takes Ninja's arguments, and becomes Ninja. Throws a Failure when it cannot.
[[noreturn]] void run_kgen_ninja(const Strings& arguments);

}  // namespace kgen
