// Every language in one target, and files that were built elsewhere as inputs.
#include <fmt/format.h>

#include "tests/e2e/device_sources.h"
#include "tests/support/device_code.h"

namespace kgen::test {
namespace {

std::string one_target(const std::string& keys, const std::string& archs = "gfx90a") {
  return fmt::format("archs: [{}]\ntargets:\n  k: {{{}}}\n", archs, keys);
}

std::string failure_of(const Workspace& space, const std::string& yaml) {
  space.write("kgen.yaml", yaml);
  space.generate();
  const ProcessResult result = space.try_build();
  CHECK(!result.ok());
  return result.output;
}

constexpr std::string_view ir_kernel =
    "target triple = \"amdgcn-amd-amdhsa\"\n"
    "declare i32 @from_hip()\n"
    "define i32 @from_ir() { ret i32 16 }\n"
    "define protected amdgpu_kernel void @in_ir(ptr addrspace(1) %out) {\n"
    "  %value = call i32 @from_hip()\n"
    "  store i32 %value, ptr addrspace(1) %out\n"
    "  ret void\n"
    "}\n";

}  // namespace

TEST_CASE("six languages call each other in one target, under each pipeline") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    const Workspace space(toolchain);
    space.write("a.hip",
                "extern \"C\" {\n__attribute__((device)) int from_cl(), from_c(), from_cxx();\n"
                "__attribute__((device)) int from_hip() { return 0x5000; }\n}\n" +
                    hip_kernel("in_hip", "from_cl() + from_c() + from_cxx()"));
    space.write("b.cl",
                "int from_ir(void);\nint from_cl(void) { return 0x1000; }\n"
                "kernel void in_cl(global int* out) { out[get_global_id(0)] = from_ir(); }\n");
    space.write("c.c", c_function("from_c", "(typeof(1))0x200") + c_caller("in_c", "from_asm"));
    space.write("d.cpp", "consteval int value() { return 0x34; }\nextern \"C\" {\n" +
                             c_function("from_cxx", "value()") + c_caller("in_cxx", "from_cl") +
                             "}\n");
    space.write("e.S", "#define VALUE 0x777\n" + assembly_function("from_asm", "VALUE"));
    space.write("f.ll", ir_kernel);
    space.make(R"(
archs: gfx90a:xnack-
targets:
  $(P):
    kind: code_object
    matrix: {P: [direct, lto, merged]}
    pipeline: $(P)
    std: [c23, c++20, CL2.0]
    sources: [a.hip, b.cl, c.c, d.cpp, e.S, f.ll]
)");
    for (const std::string pipeline : {"direct", "lto", "merged"}) {
      INFO(toolchain.name, " ", pipeline);
      const std::string file = "out/gfx90a-xnack-/" + pipeline + ".hsaco";
      CHECK(space.kernels(file) == Strings{"in_c", "in_cl", "in_cxx", "in_hip", "in_ir"});
      CHECK(space.target_id(file) == "gfx90a:xnack-");
      const std::string code = instructions_of(space, file);
      CHECK_HAS(code, "0x777");
      // The sum of three languages' functions, which only inlining across sources folds.
      CHECK_HAS(code, "0x1234");
    }
    CHECK_LACKS(space.must({"ninja", "-C", "out", "-t", "commands"}), "-Xclang -target-feature");
  }
}

TEST_CASE("'language' overrides the extension") {
  const Workspace space;
  space.write("k.txt", "kernel void k(global int* out) { *out = 1; }\n");
  space.make(one_target("kind: code_object, sources: k.txt, language: opencl, device_libs: false"));
  CHECK(space.kernels("out/gfx90a/k.hsaco") == Strings{"k"});
}

TEST_CASE("a call across OpenCL sources asks for rdc, and links with it") {
  const Workspace space;
  space.write("a.cl", "int f(void);\nkernel void k(global int* out) { *out = f(); }\n");
  space.write("b.cl", c_function("f", "0x1234"));
  const std::string keys = "kind: code_object, sources: [a.cl, b.cl], device_libs: false";
  CHECK_HAS(failure_of(space, one_target(keys)), "rdc: true");
  space.make(one_target(keys + ", rdc: true"));
  CHECK_HAS(instructions_of(space, "out/gfx90a/k.hsaco"), "0x1234");
}

TEST_CASE("C calls the device libraries when it asks for them") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    const Workspace space(toolchain);
    space.write("k.c",
                "float __ocml_sqrt_f32(float);\nunsigned long __ockl_get_local_size(unsigned);\n" +
                    c_kernel("k", "__ocml_sqrt_f32(*out) + __ockl_get_local_size(0)"));
    CHECK_HAS(failure_of(space, one_target("kind: code_object, sources: k.c")), "__ocml_sqrt_f32");
    space.make(one_target("kind: code_object, sources: k.c, device_libs: true", "gfx90a, gfx1030"));
    CHECK_HAS(instructions_of(space, "out/gfx90a/k.hsaco"), "v_sqrt_f32");
    CHECK_HAS(instructions_of(space, "out/gfx1030/k.hsaco"), "v_sqrt_f32");
  }
}

TEST_CASE("prebuilt bitcode and objects link in, but not those of another chip or version") {
  const Workspace space;
  space.write("k.c", c_caller("k", "f"));
  space.write("f.cl", c_function("f", "0x1234"));
  const Strings compile{"-c", "-mcode-object-version=5", "f.cl"};
  compile_device_code(space, "gfx90a", compile, "f.o", stock());
  Strings to_bitcode = compile;
  to_bitcode.emplace_back("-emit-llvm");
  compile_device_code(space, "gfx90a", to_bitcode, "f.bc", stock());
  space.tool("llvm-ar", {"rc", "f.a", "f.o"});

  const auto keys = [](const std::string& input, int version = 5) {
    return fmt::format("kind: code_object, sources: [k.c, {}], code_object_version: {}", input,
                       version);
  };
  for (const std::string input : {"f.bc", "f.o", "f.a"}) {
    INFO(input);
    space.make(one_target(keys(input)));
    CHECK_HAS(instructions_of(space, "out/gfx90a/k.hsaco"), "0x1234");
  }
  CHECK_HAS(space.refusal(one_target(keys("f.bc"), "gfx908")), "gfx90a, not gfx908");
  CHECK_HAS(space.refusal(one_target(keys("f.bc", 4))), "code object version 5");
  CHECK_HAS(space.refusal(one_target(keys("f.o"), "gfx908")), "gfx90a, not gfx908");

  // A file that is overwritten later is checked as it is compiled.
  space.make(one_target(keys("f.bc")));
  compile_device_code(space, "gfx908", to_bitcode, "other.bc", stock());
  space.write("f.bc", space.read("other.bc"));
  CHECK_HAS(space.try_build().output, "gfx908, not gfx90a");
}

TEST_CASE("a library without a version links into versions 5 and 6, also as a prebuilt file") {
  const Workspace space(current());
  space.write("f.c", c_function("f", "0x1234"));
  space.write("k.c", c_caller("k", "f"));
  const auto check = [&] {
    for (const int version : {5, 6}) {
      const std::string file = fmt::format("out/gfx942/v{}.hsaco", version);
      CHECK_HAS(instructions_of(space, file), "0x1234");
      CHECK(space.read(file).at(8) == version - 2);  // EI_ABIVERSION
    }
  };
  const std::string start = R"(
archs: gfx942
targets:
  v$(V):
    kind: code_object
    matrix: {V: [5, 6]}
    code_object_version: $(V)
)";
  space.make(start +
             "    sources: k.c\n    deps: lib\n"
             "  lib: {kind: bitcode, sources: f.c, code_object_version: none}\n");
  check();
  space.write("lib.bc", space.read("out/gfx942/lib.bc"));
  space.make(start + "    sources: [k.c, lib.bc]\n");
  check();
}

TEST_CASE("the linkonce functions of a prebuilt library reach their callers") {
  const Workspace space;
  space.write("lib.ll",
              "target triple = \"amdgcn-amd-amdhsa\"\n"
              "define linkonce_odr protected i32 @f() { ret i32 4660 }\n");
  space.tool("llvm-as", {"lib.ll"});
  space.write("k.c", c_caller("k", "f"));
  space.make(R"(
archs: gfx90a:xnack-
targets:
  lib: {kind: bitcode, sources: lib.bc}
  first_$(P):
    kind: code_object
    matrix: {P: [direct, lto, merged]}
    pipeline: $(P)
    sources: [lib.bc, k.c]
  dep_$(P):
    kind: code_object
    matrix: {P: [direct, lto, merged]}
    pipeline: $(P)
    sources: k.c
    deps: lib
)");
  CHECK_HAS(space.symbols("out/gfx90a-xnack-/lib.bc"), "W f\n");
  for (const std::string way : {"first_", "dep_"}) {
    for (const char* pipeline : {"direct", "lto", "merged"}) {
      CHECK_HAS(instructions_of(space, "out/gfx90a-xnack-/" + way + pipeline + ".hsaco"), "0x1234");
    }
  }
}

TEST_CASE("IR that names no features takes those of the architecture, also from a library") {
  const Workspace space;
  space.write("k.ll",
              "target triple = \"amdgcn-amd-amdhsa\"\n"
              "define amdgpu_kernel void @k() { ret void }\n");
  space.make(R"(
archs: gfx90a:sramecc+:xnack-
targets:
  lib: {kind: bitcode, sources: k.ll}
  alone: {kind: code_object, sources: k.ll}
  linked: {kind: code_object, deps: lib}
)");
  for (const std::string name : {"alone", "linked"}) {
    CHECK(space.target_id("out/gfx90a-sramecc+-xnack-/" + name + ".hsaco") ==
          "gfx90a:sramecc+:xnack-");
  }
}

TEST_CASE("prebuilt code objects are bundled, and prebuilt bundles taken apart") {
  const Workspace space;
  space.write("k.cl", "kernel void k(global int* out) { *out = 1; }\n");
  const std::string code = compile_device_code(space, "gfx90a", {"k.cl"}, "a.hsaco", stock());
  compile_device_code(space, "gfx1030", {"k.cl"}, "b.hsaco", stock());
  space.make(one_target("kind: bundle, sources: '*.hsaco'", "gfx90a, gfx1030, gfx906"));
  CHECK(space.bundle_ids("out/k.hipfb") == Strings{"gfx1030", "gfx90a"});

  // As hipcc --genco names a bundle.
  space.write("module.co", space.read("out/k.hipfb"));
  space.make(one_target("kind: code_object, sources: module.co"));
  CHECK(space.read("out/gfx90a/k.hsaco") == code);
  const std::string message =
      space.refusal(one_target("kind: code_object, sources: module.co", "gfx906"));
  CHECK_HAS(message, "kgen.yaml:3:");
  CHECK_HAS(message, "no code for gfx906");
  CHECK_HAS(space.refusal(one_target("kind: code_object, sources: [a.hsaco, k.cl]")),
            "already linked");
}

TEST_CASE("'section' writes the bytes that objcopy would dump") {
  const Workspace space;
  space.write("f.s", assembly_function("f", "0x1234"));
  space.make(one_target("kind: code_object, sources: f.s, section: .text, output: f.bin"));
  compile_device_code(space, "gfx90a", {"f.s"}, "f.hsaco", stock());
  space.tool("llvm-objcopy", {"--dump-section=.text=f.bin", "f.hsaco"});
  CHECK(space.read("out/f.bin").size() == 12);
  CHECK(space.read("out/f.bin") == space.read("f.bin"));
}

}  // namespace kgen::test
