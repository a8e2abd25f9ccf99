// Applies defaults, a target's own keys, `when` blocks, source entries and the variant.
#pragma once

#include <memory>

#include "generator/project/scope.h"

namespace kgen {

// For the scope's architecture, or apart from any. Null when a filter drops the architecture.
// `defaults` run from the main file inward. Leaves `deps` to `link_dependencies`.
std::shared_ptr<Content> resolve_content(Scope& scope, Kind kind,
                                         const std::vector<const Block*>& defaults);

}  // namespace kgen
