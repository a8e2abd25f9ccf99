// The defaults of a cut-down build of LLVM.
#include "rules/llvm_build/llvm_build.h"

#include "rules/toolchain/toolchain.h"

namespace kgen {

Strings llvm_sanitizers() {
  return {"Address", "HWAddress", "Leaks", "Memory", "MemoryWithOrigins", "Thread", "Undefined"};
}

LlvmBuild with_defaults(LlvmBuild build, const LlvmNeeds& needs) {
  if (build.tools.empty()) {
    build.tools = needs.tools;
    // A project that holds nothing but the toolchain builds it for others, which may use any tool.
    if (build.tools.empty()) build.tools.assign(tool_names.begin(), tool_names.end());
    append_new<std::string>(build.tools, "clang");
  }

  // The new clang compiles the runtimes, and compiler-rt always makes the host's builtins.
  const bool needs_host = (build.backends.empty() && needs.host_code) || !build.runtimes.empty() ||
                          has(build.device_runtimes, "compiler-rt");
  append_new<std::string>(build.backends, "AMDGPU");
  if (needs_host) append_new<std::string>(build.backends, "Native");

  // A sanitizer's reports need debug information, and packagers' dwz cannot process version 5.
  if (!build.sanitizer.empty() && !build.dwarf) build.dwarf = 4;
  return build;
}

}  // namespace kgen
