// What a newcomer runs first: init, doctor and --arch native.
#include "tests/e2e/json_query.h"
#include "tests/e2e/toolchain_trees.h"

namespace kgen::test {

TEST_CASE("init writes a HIP project that builds at once, and overwrites nothing") {
  const Workspace space;
  CHECK_HAS(space.must({kgen_program(), "init", "my demo"}), "cd 'my demo' && kgen && ninja");
  space.must({"sh", "-c", "cd 'my demo' && \"$0\" && ninja", kgen_program()});
  CHECK(space.exists("my demo/saxpy.hip"));
  CHECK(space.kernels("my demo/build/gfx90a/saxpy.hsaco") == Strings{"saxpy"});

  space.write("my demo/kgen.yaml", "mine");
  CHECK(space.run({kgen_program(), "init", "my demo"}).status == 1);
  CHECK(space.read("my demo/kgen.yaml") == "mine");
}

TEST_CASE("init falls back to a language that the toolchain can build") {
  const Workspace space;
  // Debian's device libraries have none for this chip.
  Strings init{kgen_program(), "init", "--arch=GFX942"};
  append(init, stock().options);
  space.write("saxpy.c", "mine");
  CHECK_HAS(space.run(init).output, "'saxpy.c' exists");
  CHECK(space.read("saxpy.c") == "mine");
  CHECK(!space.exists("kgen.yaml"));

  space.remove("saxpy.c");
  const std::string output = space.must(init);
  CHECK_HAS(output, "not starting in hip: ");
  CHECK_HAS(output, "--llvm-path=/usr/lib/llvm-19");
  space.generate();
  space.build();
  CHECK(space.target_id("out/gfx942/saxpy.hsaco") == "gfx942");
  CHECK(space.kernels("out/gfx942/saxpy.hsaco") == Strings{"saxpy"});
}

TEST_CASE("doctor builds in every language and lists the architectures of each") {
  const Workspace space;
  const std::string json =
      space.must({kgen_program(), "doctor", "--json", stock().options[0], stock().options[1]});
  CHECK(json_query(json,
                   "*[(n, l['built_for'], 'gfx942' in l['archs']) "
                   "for n, l in j['languages'].items()]") ==
        "('hip', ['gfx90a'], False) ('opencl', ['gfx90a'], False) ('c', ['gfx90a'], True) "
        "('c++', ['gfx90a'], True) ('asm', ['gfx90a'], True)");
  CHECK_HAS(json, "from --llvm-path");
  CHECK(space.must({"find", "."}) == ".\n");
}

TEST_CASE("doctor reports what a real build finds, and fails when nothing can be built") {
  const Workspace space;
  space.write_program("ld.lld", "#!/bin/sh\n[ \"$1\" = --version ] && exec " +
                                    stock().tool("ld.lld") +
                                    " --version\necho 'error: out of order' >&2\nexit 1\n");
  Strings doctor{kgen_program(), "doctor", "--tool", "ld.lld=" + space.path("ld.lld")};
  append(doctor, stock().options);
  const ProcessResult result = space.run(doctor);
  CHECK(result.status == 1);
  CHECK_HAS(result.output, "c: cannot be built; see problem 1");
  CHECK_HAS(result.output, "1. out of order");
  CHECK_HAS(result.output, "nothing can be built");
}

TEST_CASE("--arch native asks rocminfo once, and nothing else does") {
  const Workspace space;
  SdkTree sdk;
  sdk.add_llvm("llvm", 19);
  sdk.add_hip(".", 5);
  const auto install_rocminfo = [&](const std::string& answer) {
    sdk.write_program("bin/rocminfo", "#!/bin/sh\necho asked >> '" + sdk.path("calls") +
                                          "'\ncat <<END\n" + answer + "END\n");
  };
  install_rocminfo(
      "  Name:  amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-\n"
      "  Name:  amdgcn-amd-amdhsa--gfx1030\n  Name:  amdgcn-amd-amdhsa--gfx10-3-generic\n"
      "  Name:  amdgcn-amd-amdhsa--gfx1030\n");
  const std::string project = "archs: gfx906\ntargets:\n  k: {kind: code_object, sources: k.c}\n";
  space.write("kgen.yaml", project);
  space.write("k.c", c_kernel("k"));
  const Strings generate{kgen_program(), "-Bout", "--rocm-path=" + sdk.path()};
  space.must(generate);
  CHECK(!sdk.exists("calls"));

  Strings native = generate;
  native.emplace_back("--arch=native");
  space.must(native);
  install_rocminfo("");
  space.write("kgen.yaml", project + "  more: {kind: code_object, sources: k.c}\n");
  space.build();
  CHECK(sdk.read("calls") == "asked\n");
  CHECK(space.output_hashes().size() == 4);
  CHECK(space.target_id("out/gfx90a-sramecc+-xnack-/more.hsaco") == "gfx90a:sramecc+:xnack-");
  CHECK(space.target_id("out/gfx1030/more.hsaco") == "gfx1030");
}

}  // namespace kgen::test
