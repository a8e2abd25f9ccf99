#include "generator/ninja/dyndep.h"

#include "generator/ninja/syntax.h"

namespace kgen::ninja {

std::string dyndep_text(const std::vector<LateInput>& edges) {
  std::string text;
  Writer writer(text, 0);
  writer.variable("ninja_dyndep_version", {"1"});
  for (const auto& [output, input] : edges) {
    writer.build({&output, 1}, "dyndep", {}, {.implicit = {&input, input.empty() ? 0U : 1U}});
  }
  return text;
}

}  // namespace kgen::ninja
