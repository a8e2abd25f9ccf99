// The HIP headers and runtime: the flags that select them, and whether they work with a compiler.
#pragma once

#include <optional>

#include "rules/toolchain/compiler.h"
#include "rules/toolchain/layouts.h"

namespace kgen {

// Runs nothing. The flags hold no fix that depends on the compiler.
HipSdk locate_hip(ProbeLog& log, const Sdk& sdk);
void watch_hip(ProbeLog& log, const HipSdk& hip);

// Whether these headers read a macro that this compiler no longer defines.
bool needs_wavefront_mend(const HipSdk& hip, const Compiler& compiler);
std::string wavefront_mend();

struct HipTrial {
  std::optional<Problem> problem;
  // False when the cause may lie outside the toolchain, as with a missing C++ library.
  bool conclusive = true;
  Strings include_dirs;
  // The same with those that clang passed over because they do not exist.
  Strings sought_dirs;
  std::string gcc_installation;
};

// Compiles a small kernel.
HipTrial try_hip(const HipSdk& hip, const DeviceLibraries& libraries, const Compiler& compiler);

}  // namespace kgen
