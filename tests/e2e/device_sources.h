// Tiny device sources that call each other, and a look at the instructions that come of them.
#pragma once

#include <string>

#include "tests/support/workspace.h"

namespace kgen::test {

inline std::string instructions_of(const Workspace& space, const std::string& file) {
  return space.tool("llvm-objdump", {"-d", file});
}

inline std::string c_function(const std::string& name, const std::string& value) {
  return "int " + name + "(void) { return " + value + "; }\n";
}

// A C kernel that stores what another source's function returns.
inline std::string c_caller(const std::string& kernel, const std::string& callee) {
  return "int " + callee + "(void);\n" + c_kernel(kernel, callee + "()");
}

// Runs on gfx9. `value` is an integer literal.
inline std::string assembly_function(const std::string& name, const std::string& value) {
  return replace_all(
      ".text\n.globl NAME\n.protected NAME\n.p2align 2\n.type NAME,@function\n"
      "NAME:\n  v_mov_b32 v0, " +
          value + "\n  s_setpc_b64 s[30:31]\n",
      "NAME", name);
}

}  // namespace kgen::test
