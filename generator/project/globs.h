// Expands `*`, `?`, `[...]` and `**` in paths.
#pragma once

#include <string>

#include "generator/project/project.h"

namespace kgen {

// Whether the absolute `path` is a glob. Its longest part that exists is taken literally, so a
// folder may have brackets in its name.
bool is_glob(const std::string& path);

// The matching files, sorted. Hidden files and build folders are passed over. Notes each folder
// that it reads in `project.globbed_folders`.
Strings expand_glob(const std::string& pattern, Project& project);

}  // namespace kgen
