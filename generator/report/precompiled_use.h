// Whether a compile gains from a precompiled header, and what stands in the way.
#pragma once

#include <string>

#include "generator/build_dir/layout.h"
#include "generator/graph/graph.h"

namespace kgen {

// Why the plan has no precompiled header for a compile; "" when it has one.
std::string why_not_precompiled(const Step& step);
// Why the build would not use the planned one; "" when nothing is known against it.
std::string why_refused(const Step& step, const Layout& layout);
// Either of those, or else what keeps some of the source's headers out of it; "" when nothing does.
std::string precompiled_shortfall(const Step& step, const Layout& layout);

}  // namespace kgen
