// The link of a program or a shared library, and its run path.
#pragma once

#include "generator/plan/host_contents.h"

namespace kgen {

// Only a shared library has a `soname`. Returns the first folders of the run path, which serve the
// build folder and which installing takes out.
Strings plan_host_link(Planner& planner, const Output& output, const HostContents& contents,
                       const std::string& soname = {});

}  // namespace kgen
