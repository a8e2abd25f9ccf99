// What clang's configuration files do to a compile is known.
#include <doctest/doctest.h>

#include "tests/e2e/toolchain_trees.h"

namespace kgen::test {
namespace {

TEST_CASE("a configuration file that only links and names folders configures no flag") {
  for (const int version : {16, 22}) {
    const SdkTree tree;
    tree.add_configurable_llvm("rocm/lib/llvm", version);
    tree.add_hip("rocm", 6);
    tree.add_libraries("rocm/amdgcn/bitcode", old_libraries());
    tree.write("rocm/lib/llvm/bin/clang.cfg", "@rocm.cfg\n");
    tree.write("rocm/lib/llvm/bin/rocm.cfg",
               "--rocm-path='<CFGDIR>/../../..'\n-Wl,--enable-new-dtags\n-frtlib-add-rpath\n"
               "--rtlib=compiler-rt -unwindlib=libgcc\n--sysroot=/ -isystem <CFGDIR> -I/opt\n");
    const Toolchain found = find_toolchain({.rocm_path = tree.path("rocm")});
    CHECK(text_of(found.hip.problem) == "");
    CHECK(has(found.system_include_dirs, tree.path("rocm/lib/llvm/bin")));
    CHECK(found.configured_flag == "");
  }
}

TEST_CASE("a flag that a configuration file gives to either pass, or takes away, is named") {
  const SdkTree tree;
  tree.add_configurable_llvm("llvm", 19);
  const auto flag_under = [&](const std::string& configuration) {
    tree.write("llvm/bin/clang.cfg", configuration);
    return find_toolchain({.llvm_path = tree.path("llvm")}).configured_flag;
  };
  CHECK(flag_under("-Xarch_device -DTUNED=1") == "-D TUNED=1");
  CHECK(flag_under("-Xarch_host -fwrapv") == "-fwrapv");
  CHECK(flag_under("-fno-addrsig") == "-faddrsig");

  tree.remove("llvm/bin/clang.cfg");
  tree.write("named.cfg", "-fwrapv");
  tree.write_program("cc", "#!/bin/sh\nexec " + tree.path("llvm/bin/clang") +
                               " --config=" + tree.path("named.cfg") + " \"$@\"\n");
  CHECK(find_toolchain({.tools = {"clang=" + tree.path("cc")}}).configured_flag == "-fwrapv");
}

}  // namespace
}  // namespace kgen::test
