// Runs Ninja for the commands that must not act on stale files.
#pragma once

#include "generator/build_dir/layout.h"

namespace kgen {

// Builds the manifest and these outputs, which are relative to the build folder. Ninja's progress
// goes to stderr. Throws a Failure when it fails.
void bring_up_to_date(const Layout& layout, const Strings& outputs,
                      const Strings& ninja_options = {});

}  // namespace kgen
