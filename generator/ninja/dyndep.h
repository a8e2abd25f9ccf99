// The file that tells Ninja, in the middle of a build, what else an output needs.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace kgen::ninja {

// An output, and its input or "".
using LateInput = std::pair<std::string, std::string>;

std::string dyndep_text(const std::vector<LateInput>& edges);

}  // namespace kgen::ninja
