// Names a target's outputs, and where they are installed.
#pragma once

#include "generator/project/scope.h"

namespace kgen {

void name_outputs(Scope& scope, Target& target);
// For a file that its kind names in another way.
void set_install_path(Scope& scope, Target& target, Output& output);

// `value` as a path relative to the build folder; reports one that leaves it, and returns "".
std::string path_in_build_folder(const Value& value, const Project& project,
                                 Diagnostics& diagnostics);

// In a folder that `kgen adopt` made, moves each object to the path that the other build gave it.
void place_adopted_outputs(Project& project);

}  // namespace kgen
