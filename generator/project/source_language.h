// Applies the `language` setting to one file.
#pragma once

#include "generator/project/project.h"

namespace kgen {

// Sets `language` and `assembly_for`, from the source's path and settings.
void choose_language(Source& source, Kind kind);

}  // namespace kgen
