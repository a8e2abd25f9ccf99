// Writes a module that uses every kernel of a library, so that `llvm-link --only-needed` keeps
// them.
#include <fmt/format.h>

#include "generator/actions/action.h"
#include "generator/exec/tools.h"

namespace kgen {

void run_anchor_kernels(StepRun& step, const AnchorKernelsSpec& /*spec*/) {
  step.runner->run_tool(step);
  std::string module;
  Strings uses;
  for (const std::string& line : split(read_file(step.temporary()), "\n")) {
    if (line.starts_with("target ")) module += line + "\n";
    constexpr std::string_view convention = " amdgpu_kernel void @";
    const size_t found = line.find(convention);
    if (!line.starts_with("define ") || found == std::string::npos ||
        contains(line.substr(0, found), "internal")) {
      continue;
    }
    const size_t start = found + convention.size();
    const size_t end = line[start] == '"' ? line.find('"', start + 1) + 1 : line.find('(', start);
    const std::string name = line.substr(start, end - start);
    module += fmt::format("declare amdgpu_kernel void @{}()\n", name);
    uses.push_back("ptr @" + name);
  }
  if (!uses.empty()) {
    module +=
        fmt::format("@llvm.used = appending global [{} x ptr] [{}], section \"llvm.metadata\"\n",
                    uses.size(), join(uses, ", "));
  }
  step.commit(module);
}

}  // namespace kgen
