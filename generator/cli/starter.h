// A one-kernel project in each language: what `init` writes, and what `doctor` builds.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "rules/toolchain/toolchain.h"

namespace kgen {

struct Starter {
  // As the `language` setting spells it.
  std::string_view language;
  std::string_view file;
  std::string_view source;
  bool needs_device_libraries = false;
  bool needs_hip = false;

  std::string project_text(const Strings& archs) const;
  // What stops every build in this language.
  std::optional<Problem> problem(const Toolchain& toolchain) const;
  // The chips that the toolchain has everything for.
  Strings buildable_archs(const Toolchain& toolchain) const;
  // A few widely used ones among them.
  Strings usual_archs(const Toolchain& toolchain) const;
};

// The most wanted first.
extern const std::array<Starter, 5> starters;

struct StarterTrial {
  // The target IDs that were built.
  Strings built;
  std::optional<Problem> problem;
};

// Builds it in a temporary folder with kgen and Ninja. `archs` is as for --arch.
StarterTrial try_starter(const Starter& starter, const Toolchain& toolchain, const Strings& archs);

}  // namespace kgen
