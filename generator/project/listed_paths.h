// From a path or glob in a project file to the files on the disk.
#pragma once

#include "generator/project/scope.h"

namespace kgen {

// A plain path stands for itself. Reports a glob that matches nothing.
Strings files_at(const Value& path, Resolution& resolution);
// The same, and reports a plain path that does not exist.
Strings paths_to_skip(const Value& path, Resolution& resolution);
// Replaces each folder of the sources by all that it holds. A link stays as it is.
Strings with_folders_opened(const Strings& paths, const Project& project);

}  // namespace kgen
