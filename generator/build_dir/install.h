// Copies outputs under an install prefix.
#pragma once

#include <string>
#include <vector>

#include "generator/build_dir/output_list.h"
#include "rules/base/text.h"

namespace kgen {

// `root` is DESTDIR and the prefix together. A copy that is already equal keeps its mtime.
void install_outputs(const std::vector<ListedOutput>& outputs, const std::string& build_dir,
                     const std::string& root);

}  // namespace kgen
