// Writes outputs.json: every file that a build makes for its user.
#pragma once

#include <string>
#include <vector>

#include "generator/build_dir/layout.h"
#include "generator/build_dir/output_list.h"

namespace kgen {

struct Graph;
struct Project;

std::string outputs_json(const Graph& graph, const Project& project, const Layout& layout,
                         const std::string& install_prefix);

}  // namespace kgen
