// Which steps a cache or a worker may stand in for.
#pragma once

#include "rules/tools/recipe.h"

namespace kgen {

struct StepTraits {
  // The action can list all that the step reads, and it writes only its output.
  bool is_cacheable = false;
  // It is worth a worker's while too.
  bool is_remotable = false;
  // A launcher such as ccache understands its command.
  bool is_launchable = false;
  // kgen itself makes the output, from the inputs alone.
  bool is_pure = false;

  // Sets those that the command decides.
  void complete(const Recipe& recipe);
};

// Of the step's tools. It is the same on every machine with this toolchain.
Hash release_of(const Recipe& recipe, const Toolchain& toolchain);

}  // namespace kgen
