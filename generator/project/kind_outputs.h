// Names what a target makes and installs, where its kind has more to say than `output`.
#pragma once

#include "generator/project/scope.h"

namespace kgen {

void name_outputs_of_kind(Scope& scope, Target& target);

// What ends a shared library's soname, or "".
std::string soversion_of(const Values& settings);

// Reports a file of a `files` target that would be installed over another.
void check_installed_files(const Project& project, Diagnostics& diagnostics);

}  // namespace kgen
