// kgen deletes and overwrites only its own files, and makes them again when others delete them.
#include "tests/e2e/build_contents.h"

namespace kgen::test {
namespace {

constexpr const char* one = "archs: gfx90a\ntargets:\n  a: {kind: code_object, sources: k.c}\n";

}  // namespace

TEST_CASE("a removed target or architecture leaves the folder, bundle, table and install") {
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  const std::string kept = R"(targets:
  all_of_them: {kind: bundle, deps: k_kept, install: lib}
  table: {kind: embed, deps: 'k_*'}
  k_kept: {kind: code_object, sources: k.c, install: lib/$(arch)}
)";
  space.make("archs: [gfx906, gfx90a]\n" + kept +
                 "  k_gone: {kind: code_object, sources: k.c, install: lib/$(arch)}\n",
             {"--install-prefix", space.path("prefix")});
  REQUIRE(contains(space.read("out/table.c"), "k_gone"));
  space.write("kgen.yaml", "archs: gfx90a\n" + kept);
  space.build({"all", "install"});
  CHECK(space.bundle_ids("out/all_of_them.hipfb") == Strings{"gfx90a"});
  CHECK_FALSE(space.exists("out/gfx906"));
  CHECK_FALSE(space.exists("out/gfx90a/k_gone.hsaco"));
  std::string names = space.read("out/table.c");
  for (const auto& [name, hash] : contents_of(space, "prefix")) names += name;
  CHECK_HAS(names, "lib/gfx90a/k_kept.hsaco");
  CHECK_LACKS(names, "k_gone");
  CHECK_LACKS(names, "gfx906");
}

TEST_CASE("a user's files in the build folder survive") {
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  space.make(std::string(one) + "  b: {kind: code_object, sources: k.c}\n");
  space.write("out/gfx90a/notes.txt", "mine");
  space.write("out/gfx90a/b.hsaco", "mine too");
  space.write("kgen.yaml", replace_all(one, "gfx90a", "gfx906"));
  space.build();
  CHECK_FALSE(space.exists("out/gfx90a/a.hsaco"));
  CHECK(space.read("out/gfx90a/notes.txt") == "mine");
  CHECK_HAS(space.refusal(replace_all(one, "  a:", "  b:")), "kgen did not make 'gfx90a/b.hsaco'");
  CHECK(space.read("out/gfx90a/b.hsaco") == "mine too");
}

TEST_CASE("kgen refuses to overwrite a file that it did not write") {
  for (const std::string name :
       {"build.ninja", "compile_commands.json", "outputs.json", "gfx90a/a.hsaco"}) {
    const Workspace space;
    space.write("k.c", c_kernel("k"));
    space.write("out/" + name, "mine");
    CHECK_HAS(space.refusal(one), name + "', and will not overwrite it");
    CHECK(space.read("out/" + name) == "mine");
  }
}

TEST_CASE("ninja alone recovers from rm -rf build and from ninja -t clean") {
  const Workspace space;
  space.write("k.hip", launch_declarations + hip_kernel("k"));
  space.write("kgen.yaml",
              std::string(bare_hip) +
                  "archs: gfx90a\ntargets:\n  k: {kind: host_object, sources: k.hip}\n");
  Strings command{kgen_program()};
  append(command, stock().options);
  space.must(command);
  space.must({"ninja"});
  const BuildContents first = contents_of(space, "build");
  for (const Strings& cleaning : {Strings{"rm", "-rf", "build"}, Strings{"ninja", "-t", "clean"},
                                  Strings{"rm", "build/.ninja_log", "build/.ninja_deps"}}) {
    INFO(join(cleaning, " "));
    space.must(cleaning);
    CHECK_HAS(space.must({"ninja"}), "HIP gfx90a k.hip");
    CHECK(differences(contents_of(space, "build"), first) == Strings{});
    CHECK(space.has_no_work("."));
  }
}

}  // namespace kgen::test
