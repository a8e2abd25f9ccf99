// kgen from a git URL: built inside another CMake build, then installed and used on its own.
// This builds all of kgen, so one test case does both.
#include "tests/support/workspace.h"

namespace kgen::test {

TEST_CASE("FetchContent builds kgen from a git URL, and that kgen installs and builds an example") {
  const Workspace space;
  space.write("origin/README", "");
  for (const char* part : {"CMakeLists.txt", "generator", "rules", "projects"})
    space.must({"cp", "-R", source_dir() + "/" + part, "origin"});
  space.must({"git", "-C", "origin", "init", "-q", "-b", "main"});
  space.must({"git", "-C", "origin", "add", "."});
  space.must({"git", "-C", "origin", "-c", "user.name=Test", "-c", "user.email=test@example.com",
              "-c", "commit.gpgsign=false", "commit", "-q", "-m", "The working tree"});
  space.must({"cp", "-R", "origin/projects/cmake_host", "app"});

  space.must({"cmake", "-GNinja", "-Sapp", "-Bout",
              "-DKGEN_REPOSITORY=file://" + space.path("origin"),
              "-DCMAKE_CXX_COMPILER=" + stock().tool("clang++"), "-DCMAKE_CXX_FLAGS=-O0",
              "-DGPU_TARGETS=gfx906;gfx90a"});
  CHECK_HAS(space.read("out/CMakeCache.txt"), "KGEN_STATIC:BOOL=OFF");
  CHECK_LACKS(space.must({"ninja", "-C", "out", "-t", "targets", "all"}), "unit_tests");
  space.must({"ninja", "-C", "out", "-j2"});
  CHECK_HAS(space.must({"out/pick_kernel", "gfx906:xnack-"}), "gfx906/scale.hsaco");
  CHECK_LACKS(space.must({"ninja", "-C", "out"}), "Linking");

  space.write("app/scale.c", c_kernel("edited"));
  CHECK_HAS(space.must({"ninja", "-C", "out"}), "Linking C executable pick_kernel");
  CHECK_HAS(space.must({"strings", "out/pick_kernel"}), "edited.kd");
  space.write("app/kgen.yaml",
              space.read("app/kgen.yaml") + "  added: {kind: bundle, deps: [scale]}\n");
  CHECK_LACKS(space.must({"ninja", "-C", "out"}), "Linking");
  CHECK(space.bundle_ids("out/gpu.kgen/added.hipfb") == Strings{"gfx906", "gfx90a"});

  space.must({"cmake", "--install", "out", "--prefix", space.path("prefix")});
  space.must({"cp", "-R", "out/_deps/kgen-src/projects/fatbin", "example"});
  space.remove("out");
  space.remove("origin");
  space.must({"prefix/bin/kgen", "example", "-B", "built", "--arch", "gfx90a"});
  space.must({"ninja", "-C", "built"});
  const auto outputs = space.output_hashes("built");
  CHECK(space.bundle_ids("built/" + outputs.begin()->first) == Strings{"gfx90a"});
}

}  // namespace kgen::test
