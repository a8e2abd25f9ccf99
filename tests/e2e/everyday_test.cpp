// Goals for sources, the order of steps, and what kgen and its steps say.
#include "tests/e2e/other_tools.h"
#include "tests/support/workspace.h"

namespace kgen::test {
namespace {

size_t count_in(const std::string& text, std::string_view part) {
  return (text.size() - replace_all(text, part, "").size()) / part.size();
}

}  // namespace

TEST_CASE("a source is a goal for all its passes, and for no other source's") {
  const Workspace space;
  space.write("src/a.c", c_kernel("a"));
  space.write("b.c", c_kernel("b"));
  space.write("kgen.yaml", R"(archs: [gfx90a, gfx1030]
targets:
  both: {kind: code_object, sources: [src/a.c, b.c]}
  host: {kind: static_library, sources: b.c, defines: [amdgpu_kernel=used]}
)");
  space.generate();
  CHECK(space.build({"src/a.c"}) == Strings{"C gfx1030 src/a.c", "C gfx90a src/a.c"});
  CHECK(space.build({"../b.c^"}) == Strings{"C gfx1030 b.c", "C gfx90a b.c", "C host b.c"});
}

TEST_CASE("the costliest compile starts first, though others have more steps behind them") {
  for (const std::string& ninja : every_ninja()) {
    INFO(ninja);
    const Workspace space;
    space.write("cheap.c", c_kernel("cheap"));
    space.write("costly.hip", hip_kernel("costly"));
    space.write("kgen.yaml", R"(archs: gfx90a
targets:
  cheap: {kind: bundle, sources: cheap.c, pipeline: merged}
  costly: {kind: code_object, sources: costly.hip, device_libs: false}
)");
    space.generate();
    const Strings command{ninja, "-Cout", "-j1", "cheap", "costly"};
    const Strings steps =
        starting_with(split(space.must(command, {"NINJA_STATUS=> "}), "\n"), "> ");
    CHECK(std::ranges::find(steps, "> HIP gfx90a costly.hip") <
          std::ranges::find(steps, "> C gfx90a cheap.c"));
    CHECK(starting_with(steps, "> KGEN").size() == 1);
    CHECK_HAS(space.must(command), "no work to do");
  }
}

TEST_CASE("kgen names its toolchain, and says which choices a run changes") {
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  space.write("kgen.yaml", R"(archs: gfx90a
options: {fast: false}
variants: {small: {optimize: s}}
targets: {k: {kind: code_object, sources: k.c}}
)");
  const std::string first = space.generate();
  CHECK_HAS(first, "Toolchain: LLVM 19.");
  CHECK_LACKS(first + space.generate(), "note:");
  const std::string changed = space.generate({"--arch=gfx906", "-Dfast=on", "--variant=small"});
  CHECK_HAS(changed, "architectures of this build is now gfx906 (was gfx90a)");
  CHECK_HAS(changed, "option 'fast' of this build is now 'true' (was 'false')");
  CHECK_LACKS(changed, "toolchain of this build");
  const std::string other = space.must({kgen_program(), "-Bout", current().options[0]});
  CHECK_HAS(other, "variant of this build is now none (was small)");
  CHECK_HAS(other, "toolchain of this build is now LLVM 22.");
}

TEST_CASE("git ignores a build folder, but not the files that were there before") {
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  space.make("archs: gfx90a\ntargets: {k: {kind: code_object, sources: k.c}}\n");
  space.write("tools/mine.txt", "");
  for (int run = 0; run < 2; ++run) space.generate({"-B", "tools"});
  space.must({"git", "init", "-q"});
  const std::string status = space.must({"git", "status", "--short", "-uall"});
  CHECK_HAS(status, "tools/mine.txt");
  CHECK_LACKS(status, "out/");
  CHECK_LACKS(status, ".kgen");
}

TEST_CASE("an error in a source is printed once in each run of Ninja") {
  const Workspace space;
  space.write("k.hip", "int broken = missing;\n");
  space.write("kgen.yaml",
              "archs: [gfx90a, gfx1030]\ntargets: {k: {kind: host_object, sources: k.hip}}\n");
  space.generate({"--plain"});
  const std::string output = space.try_build({"-k0"}).output;
  CHECK(count_in(output, "undeclared identifier") == 1);
  CHECK(count_in(output, "kgen: the same errors") == 2);
  CHECK_HAS(space.try_build({"-j1"}).output, "undeclared identifier");
}

TEST_CASE("messages name the source, and lead to the fix") {
  const Workspace space;
  space.write("k.cpp", "__global__ void k(int* p) { *p = threadIdx.x; }\n");
  space.write("lost.cpp", "#define __global__\n__global__ void k(int* p) { *p = 1; }\n");
  space.write("u.c", "int elsewhere(void);\n" + c_kernel("u", "elsewhere()"));
  space.write("kgen.yaml", R"(archs: gfx90a
targets:
  k: {kind: host_object, sources: k.cpp}
  lost: {kind: host_object, sources: lost.cpp}
  u: {kind: code_object, sources: u.c}
)");
  space.generate();
  CHECK_HAS(space.try_build({"k"}).output, "set 'language: hip'");
  CHECK_HAS(space.try_build({"lost"}).output, "so its kernels are not built");
  CHECK_HAS(space.try_build({"u"}).output, "../u.c:(u)");

  space.write("code.s", "");
  CHECK_HAS(space.refusal("archs: gfx90a\ntargets: {b: {kind: bitcode, sources: '*.s'}}\n"),
            "error: code.s: ");
  const std::string keys = space.refusal("targets: {c: {kind: command, zzz: 1}}\n");
  CHECK_HAS(keys, " run,");
  CHECK_LACKS(keys, "optimize");
}

}  // namespace kgen::test
