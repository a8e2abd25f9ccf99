// The files that `kgen adopt` keeps in a build folder, beside those of every build.
#pragma once

#include "generator/build_dir/state_paths.h"

namespace kgen::state {

// Two lines for each object: its path as the project names it, and where the other build wants it.
inline constexpr StatePath adopted_objects{".kgen/adopted/objects"};
// What the other build's compilers have answered.
inline constexpr StatePath adopted_answers{".kgen/adopted/answers"};
// Copies of the manifests that the adopted one includes as subninjas.
inline constexpr StatePath adopted_manifests{".kgen/adopted/manifest-"};
// Never made: the goal that cleans kgen's own steps.
inline constexpr StatePath cleaning{".kgen/adopted/cleaning"};

}  // namespace kgen::state
