// The examples that stand for the upstream pipelines, built on both toolchains and looked into.
#include "tests/support/workspace.h"

namespace kgen::test {

TEST_CASE("a bare kgen and ninja build a project in place") {
  const Workspace space;
  space.write("kgen.yaml", "archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: k.hip}\n");
  space.write("k.hip", hip_kernel("k"));
  space.must({kgen_program()}, {"ROCM_PATH", "HIP_PATH"});
  space.must({"ninja"});
  CHECK(space.kernels("build/gfx90a/k.hsaco") == Strings{"k"});
  CHECK(space.must({"ninja"}) == "ninja: no work to do.\n");
}

}  // namespace kgen::test
