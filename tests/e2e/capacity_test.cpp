// Commands too long for a shell, pools, and ceilings on what a kernel may use.
#include <fmt/format.h>

#include "tests/e2e/device_sources.h"
#include "tests/support/device_code.h"

namespace kgen::test {
namespace {

// Linux takes no longer argument, and Ninja hands the shell a command as one.
constexpr size_t longest_argument = 128 << 10;

// Few files under it pass the limit.
std::string deep_folder() { return join(Strings(12, std::string(240, 'd') + " $'x"), "/"); }

}  // namespace

TEST_CASE("links, archives and tables take more inputs than a command line holds") {
  const Workspace space;
  const std::string folder = deep_folder();
  const size_t count = longest_argument / folder.size() + 2;
  space.write("weak.cl", "__attribute__((weak)) " + c_function("f", "0x1234"));
  const std::string device =
      compile_device_code(space, "gfx90a", {"-c", "weak.cl"}, "device.o", stock());
  space.tool("clang", {"-xc", "-c", "weak.cl", "-o", "host.o"});
  for (size_t index = 0; index < count; ++index) {
    space.write(fmt::format("device/{}/{}.o", folder, index), device);
    space.write(fmt::format("host/{}/{}.o", folder, index), space.read("host.o"));
  }
  space.write("k.c", c_caller("k", "f"));
  space.write("main.c", "int f(void);\nint main(void) { return f() != 0x1234; }\n");
  space.make(R"(
archs: gfx90a
targets:
  k: {kind: code_object, sources: [k.c, device/**/*.o], code_object_version: 5}
  lib: {kind: static_library, sources: host/**/*.o}
  joined: {kind: host_object, sources: host/**/*.o}
  app: {kind: executable, sources: [main.c, host/**/*.o]}
  table: {kind: embed, sources: device/**/*.o}
)");
  CHECK_HAS(instructions_of(space, "out/gfx90a/k.hsaco"), "0x1234");
  CHECK(split(space.tool("llvm-ar", {"t", "out/liblib.a"}), "\n").size() == count);
  CHECK_HAS(space.symbols("out/joined.o"), "W f");
  space.must({space.path("out/bin/app")});
  space.write("count.c", "#include \"out/table.c\"\nint main(void) { return (int)table_count; }\n");
  space.must({"gcc", "count.c"});
  CHECK(static_cast<size_t>(space.run({space.path("a.out")}).status) == count);
}

TEST_CASE("bitcode links under a build folder whose paths overflow a command line") {
  const Workspace space;
  const std::string prefix = join(Strings(12, std::string(240, 'd')), "/");
  const size_t count = longest_argument / prefix.size() + 2;
  for (size_t index = 0; index < count; ++index) {
    space.write(fmt::format("src/{}.c", index), c_function(fmt::format("f{}", index), "1"));
  }
  space.write("kgen.yaml", "archs: gfx90a\ntargets:\n  lib: {kind: bitcode, sources: src/*.c}\n");
  space.generate({"--subninja", prefix});
  space.build({"-f", prefix + "/build.ninja"});
  CHECK(split(space.symbols("out/" + prefix + "/gfx90a/lib.bc"), "\n").size() >= count);
}

TEST_CASE("a compile takes more defines than a command line holds") {
  const Workspace space;
  Strings defines;
  const std::string padding(200, 'x');
  while (defines.size() * padding.size() < longest_argument) {
    defines.push_back(fmt::format("D{}={}", defines.size(), padding));
  }
  space.write("k.c", c_kernel("k", "sizeof LAST * 0x100"));
  space.make("archs: gfx90a\ntargets:\n  k:\n    kind: code_object\n    sources: k.c\n" +
             fmt::format(R"(    defines: [{}, 'LAST="a \\ $$''b"'])", join(defines, ", ")));
  CHECK_HAS(instructions_of(space, "out/gfx90a/k.hsaco"), "0x800");
}

TEST_CASE("a pool of 2 holds under -j32") {
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  space.write("kgen.yaml", R"(
archs: gfx90a
pools: {heavy: 2}
targets:
  step$(N):
    kind: command
    matrix: {N: [1, 2, 3, 4, 5, 6]}
    pool: heavy
    run: [touch, $(build_dir)/done$(N)]
    outputs: done$(N)
)");
  space.generate();
  const Strings ninja{"ninja", "-C", "out", "-j32"};
  CHECK(most_steps_at_once(space, ninja) == 2);
  space.build({"-t", "clean"});
  space.write("kgen.yaml", replace_all(space.read("kgen.yaml"), "heavy: 2", "heavy: 5"));
  CHECK(most_steps_at_once(space, ninja) == 5);
}

TEST_CASE("a kernel over its limits fails every build until it is fixed") {
  const Workspace space;
  const auto write_kernel = [&](int floats) {
    space.write("k.cl", fmt::format("kernel void hungry(global float* out, int at) {{\n"
                                    "  volatile local float shared[{}];\n"
                                    "  shared[at] = *out;\n  *out = shared[0];\n}}\n",
                                    floats));
  };
  write_kernel(1024);
  for (const std::string keys : {"kind: bundle", "kind: code_object, pipeline: lto, minimize: true",
                                 "kind: code_object, pipeline: merged"}) {
    space.write("kgen.yaml", "archs: gfx90a:xnack-\ntargets:\n  k: {" + keys +
                                 ", sources: k.cl, device_libs: false, limits: {lds: 1024}}\n");
    space.generate();
    for (int attempt = 0; attempt < 2; ++attempt) {
      const ProcessResult result = space.try_build();
      CHECK(!result.ok());
      CHECK_HAS(result.output,
                "kernel 'hungry' on gfx90a:xnack-: lds is 4096 bytes, over the limit of 1024");
    }
  }
  write_kernel(256);
  space.build();
  CHECK(space.kernels("out/gfx90a-xnack-/k.hsaco") == Strings{"hungry"});

  // A tighter limit alone brings the failure back.
  space.write("kgen.yaml", replace_all(space.read("kgen.yaml"), "lds: 1024", "vgprs: 1"));
  CHECK_HAS(space.try_build().output, "vgprs is");
  CHECK(!space.try_build().ok());
}

}  // namespace kgen::test
