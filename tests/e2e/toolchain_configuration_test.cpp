// Clang's configuration files are obeyed and watched, and what they do to a compile is known.
#include <doctest/doctest.h>

#include "tests/e2e/toolchain_trees.h"
#include "tests/support/workspace.h"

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

TEST_CASE("a file that only a separate back end would read counts too") {
  const SdkTree tree;
  tree.add_configurable_llvm("llvm", 19);
  tree.write("llvm/bin/amdgcn-amd-amdhsa.cfg", "-mllvm -amdgpu-early-inline-all");
  CHECK(find_toolchain({.llvm_path = tree.path("llvm")}).configured_flag ==
        "-mllvm -amdgpu-early-inline-all");
}

TEST_CASE("a new configuration file, or an edit of one that it includes, is noticed") {
  const SdkTree tree;
  tree.add_configurable_llvm("llvm", 19);
  const ToolchainRequest request{.rocm_path = tree.path("llvm"),
                                 .cache_folders = {tree.path("cache")}};
  const auto find = [&] {
    Toolchain found = find_toolchain(request);
    remember_toolchain(request, found);
    return found;
  };
  CHECK(observes(find(), tree.path("llvm/bin")));
  tree.write("llvm/etc/site flags", "");
  tree.write("llvm/bin/clang.cfg", "# The site's own.\n'@<CFGDIR>/../etc/site flags'\n");
  const Toolchain before = find();
  CHECK(observes(before, tree.path("llvm/etc/site flags")));
  tree.write("llvm/etc/site flags", "-fwrapv");
  const Toolchain after = find();
  CHECK(after.configured_flag == "-fwrapv");
  CHECK(after.program(Tool::clang).identity != before.program(Tool::clang).identity);
  CHECK(after.program(Tool::clang).release != before.program(Tool::clang).release);
}

TEST_CASE("every compile reads the configuration file of the name that the user gave") {
  const SdkTree tree;
  tree.add_configurable_llvm("llvm", 19);
  tree.write("llvm/bin/clang.cfg", "-DNAMED=1");
  tree.write("llvm/bin/clang++.cfg", "-DNAMED=2 -Wl,--defsym=linked_as_named=2");
  const TestToolchain named{
      "named", {"--tool", "clang=" + tree.path("llvm/bin/clang++")}, stock().llvm_root};
  const Workspace space(named);
  const std::string check = "#if NAMED != 2\n#error another configuration\n#endif\n";
  const std::string in_c = check + "int class;\n";
  space.write("k.hip", "#include <hip/hip_runtime.h>\n" + check + hip_kernel("k"));
  space.write("k.cl", check + "kernel void in_opencl() {}\n");
  space.write("k.c", in_c + c_kernel("in_c"));
  space.write("main.c", in_c + "int main(void) { return 0; }\n");
  space.make(R"(archs: gfx90a
targets:
  k: {kind: code_object, sources: [k.c, k.cl]}
  app: {kind: executable, sources: [k.hip, main.c]}
)");
  CHECK(space.kernels("out/gfx90a/k.hsaco") == Strings{"in_c", "in_opencl"});
  CHECK_HAS(space.symbols("out/bin/app"), "linked_as_named");
}

}  // namespace
}  // namespace kgen::test
