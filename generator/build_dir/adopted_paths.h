// The files that `kgen adopt` keeps in a build folder, beside those of every build.
#pragma once

#include "generator/build_dir/state_paths.h"
#include "rules/base/files.h"

namespace kgen {

namespace state {
// Two lines for each object: its path as the project names it, and where the other build wants it.
inline constexpr StatePath adopted_objects{".kgen/adopted/objects"};
// What the other build's compilers have answered.
inline constexpr StatePath adopted_answers{".kgen/adopted/answers"};
// The command that adopted the build, and the files that it read and wrote.
inline constexpr StatePath adoption{".kgen/adopted/record"};
// Copies of the manifests that the adopted one includes as subninjas.
inline constexpr StatePath adopted_manifests{".kgen/adopted/manifest-"};
// Never made: the goals that check the adoption, and that clean kgen's own steps.
inline constexpr StatePath adopting{".kgen/adopted/always"};
inline constexpr StatePath cleaning{".kgen/adopted/cleaning"};
}  // namespace state

// Whether `kgen adopt` made this build folder.
inline bool is_adopted(const std::string& build_dir) {
  return is_file(state::adopted_objects.in(build_dir));
}

// From Ninja's folder: what Ninja must be given to run the adopted build, such as `kgen.ninja`.
inline std::string adopted_manifest(std::string_view build_dir) {
  return std::string(file_name_of(build_dir)) + ".ninja";
}

}  // namespace kgen
