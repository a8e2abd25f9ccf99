// The toolchain is tried with the flags by which the project chooses parts of it.
#include <fmt/format.h>

#include "rules/base/paths.h"
#include "rules/toolchain/project_flags.h"
#include "tests/e2e/toolchain_trees.h"
#include "tests/support/workspace.h"

namespace kgen::test {
namespace {

std::string system_gcc() {
  return std::string(parent_of(trim(Folder().must({"g++", "-print-libgcc-file-name"}))));
}

TEST_CASE("toolchain flags are picked out in each spelling, with absolute folders") {
  CHECK(toolchain_flags_among({"-O2", "--sysroot", "../root", "-Xclang", "-isysroot", "-DX",
                               "-stdlib=libc++", "--gcc-toolchain=/opt/gcc", "--sysroot"},
                              "/absent/out") ==
        Strings{"--sysroot=/absent/root", "-stdlib=libc++", "--gcc-toolchain=/opt/gcc"});
}

TEST_CASE("--gcc-install-dir rescues a clang that picks a GCC without headers") {
  const SdkTree tree;
  tree.add_configurable_llvm("llvm", 19);
  tree.write("llvm/lib/gcc/x86_64-linux-gnu/99/crtbegin.o", "");
  tree.write_program("cc", fmt::format("#!/bin/sh\necho >>{}\nexec {} \"$@\"\n", tree.path("calls"),
                                       tree.path("llvm/bin/clang")));
  const TestToolchain wrapped{"wrapped", {"--tool", "clang=" + tree.path("cc")}, stock().llvm_root};
  const Workspace space(wrapped);
  space.write("k.hip", "#include <cmath>\n" + hip_kernel("k"));
  const std::string bare = "archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: k.hip}\n";
  space.make(bare +
             fmt::format("defaults: {{device_flags: --gcc-install-dir={}}}\n", system_gcc()));
  CHECK(space.kernels("out/gfx90a/k.hsaco") == Strings{"k"});

  tree.remove("calls");
  space.generate();
  CHECK_FALSE(tree.exists("calls"));

  CHECK_HAS(space.refusal(bare), "name another GCC with --gcc-install-dir");
}

TEST_CASE("the system folders are those of the project's flags, which cannot condemn the headers") {
  const SdkTree tree;
  const ToolchainRequest request{.llvm_path = llvm_folder(19),
                                 .cache_folders = {tree.path("cache")},
                                 .project = tree.path("kgen.yaml")};
  const Toolchain bare = find_toolchain(request);
  const std::string library = bare.system_include_dirs.at(1);
  REQUIRE(contains(library, "/c++/"));
  tree.write("root/usr/local/include/site.h", "");
  const std::vector<Strings> flags{{"--sysroot=" + tree.path("root")}};
  const Toolchain rooted = retry_toolchain(request, bare, flags);
  CHECK(has(rooted.system_include_dirs, tree.path("root/usr/local/include")));
  CHECK_FALSE(has(rooted.system_include_dirs, library));
  CHECK(text_of(rooted.hip.problem) == "");

  remember_toolchain(request, rooted);
  CHECK(find_toolchain(request) == rooted);
  tree.write("root/usr/include/new.h", "");
  CHECK(has(retry_toolchain(request, find_toolchain(request), flags).system_include_dirs,
            tree.path("root/usr/include")));
  CHECK(retry_toolchain(request, rooted, {}) == bare);
}

}  // namespace
}  // namespace kgen::test
