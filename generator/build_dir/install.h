// Copies outputs and listed files under an install prefix.
#pragma once

#include <string>

#include "generator/build_dir/output_list.h"

namespace kgen {

// Each entry of `list` has an install path. `root` is DESTDIR and the prefix together. A copy that
// is already equal keeps its mtime.
void install_outputs(const OutputList& list, const std::string& build_dir, const std::string& root);

}  // namespace kgen
