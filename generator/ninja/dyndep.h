// The file that tells Ninja, in the middle of a build, what else an output needs.
#pragma once

#include <string>
#include <vector>

namespace kgen::ninja {

struct LateInput {
  std::string output;
  // "" for none.
  std::string input;
};

std::string dyndep_text(const std::vector<LateInput>& edges);

}  // namespace kgen::ninja
