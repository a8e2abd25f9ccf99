// A generic target whose chips kgen does not know is never passed over in silence.
#include "tests/support/workspace.h"

namespace kgen::test {

TEST_CASE("an unknown generic target is an error in a fold and in a filter") {
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  const std::string start = "archs: gfx1100\ntargets:\n  k: {kind: code_object, sources: k.c";
  CHECK_HAS(space.refusal(start + "}\nfold: {gfx11-0-generic: gfx11*}\n"),
            "does not know which chips run 'gfx11-0-generic'");
  CHECK_HAS(space.refusal(start + ", only_archs: gfx11-0-generic}\n"), "unknown chip or family");

  // This clang lacks them, but the project may also be built with one that has them.
  space.write("kgen.yaml", start + ", only_archs: [gfx1100, gfx13-generic]}\n" +
                               "fold: {gfx11-7-generic: [gfx1170, gfx1171]}\n");
  space.generate();
}

}  // namespace kgen::test
