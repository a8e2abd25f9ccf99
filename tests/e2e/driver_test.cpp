// What the driver says reaches the links, the bundler, the device libraries and kgen's own objects.
#include <fmt/format.h>

#include <set>

#include "generator/graph/outputs_json.h"
#include "rules/base/paths.h"
#include "tests/e2e/build_contents.h"
#include "tests/e2e/device_sources.h"
#include "tests/e2e/shortcuts.h"

namespace kgen::test {
namespace {

std::string project(const std::string& targets, const std::string& archs = "gfx90a") {
  return fmt::format("archs: {}\n{}targets:\n{}", archs, bare_hip, targets);
}

std::string host_source(const std::string& kernel) {
  return launch_declarations + hip_kernel(kernel);
}

TEST_CASE("under the new offload driver, each rdc library and program registers its own kernels") {
  const Workspace space(current());
  for (const std::string name : {"a", "b"}) {
    space.write(name + ".hip", fmt::format("{}__attribute__((device)) int {}_table[2];\n",
                                           host_source(name), name));
  }
  space.write("use.cpp", "extern \"C\" void *a, *b;\nvoid* used[] = {&a, &b};\n");
  const Strings steps = space.make(R"(archs: [gfx90a, gfx1030]
defaults: {flags: [-nogpuinc, --offload-new-driver], device_libs: false}
targets:
  a: {kind: static_library, rdc: true, sources: a.hip}
  b: {kind: static_library, rdc: true, sources: b.hip}
  both: {kind: host_object, rdc: true, deps: [a, b]}
)");
  CHECK(starting_with(steps, "WRAP").size() == 3);
  CHECK_HAS(registered_by(space, {"use.cpp", "out/liba.a", "out/libb.a"}),
            "2 bundles, 4 code objects, 2 kernels, 2 variables, 0 faults");
  CHECK_HAS(registered_by(space, {"out/both.o"}),
            "1 bundles, 2 code objects, 2 kernels, 2 variables");
  check_verifies(space);
}

TEST_CASE("so does a program, on top of a library") {
  const Workspace space(current());
  // That SDK has no runtime to link against, so a copy of it borrows the stock one.
  space.must({"sh", "-c",
              "mkdir -p sdk/lib && ln -s \"$0\"/* sdk && ln -s /usr/lib/*/libamdhip64.so sdk/lib",
              std::string(parent_of(current().llvm_root))});
  space.write("lib.hip", host_source("lib"));
  space.write("main.hip", host_source("own") + "int main() {}\n");
  space.make(fmt::format(R"(archs: gfx90a
defaults: {{flags: [-nogpuinc, --offload-new-driver], device_libs: false}}
targets:
  lib: {{kind: static_library, rdc: true, sources: lib.hip}}
  app: {{kind: executable, rdc: true, sources: main.hip, deps: lib,
        host_link_flags: ['-Wl,--wrap=main', '{}/tests/libstand_in_runtime.a']}}
)",
                         binary_dir()),
             {"--rocm-path", space.path("sdk")});
  CHECK_HAS(space.must({space.path("out/bin/app")}),
            "1 bundles, 1 code objects, 2 kernels, 0 variables, 0 faults");
}

TEST_CASE("a program's link takes the host's flags, and rdc works under host LTO") {
  const Workspace space;
  space.write("m.hip", "#include <hip/hip_runtime.h>\n" + hip_kernel("k") +
                           "int main(int n, char**) { if (n > 5) k<<<1, 1>>>(nullptr); }\n");
  space.write("leak.cpp", "int main(int n, char**) { return (new int[1])[n]; }\n");
  space.make(R"(archs: gfx90a
targets:
  lto: {kind: executable, rdc: true, sources: m.hip, flags: -flto}
  checked: {kind: executable, sources: leak.cpp, optimize: 0, host_flags: -fsanitize=address}
  wrapped: {kind: executable, sources: leak.cpp, optimize: 0, flags: [-Xarch_host, -fsanitize=address]}
)");
  CHECK(space.kernels(space.unbundle("out/bin/lto", "gfx90a")) == Strings{"k"});
  for (const std::string program : {"checked", "wrapped"}) {
    CHECK_HAS(space.run({space.path("out/bin/" + program)}).output, "heap-buffer-overflow");
  }
}

TEST_CASE("the host's triple and hardening reach the device pass and the rdc stub") {
  const Workspace space(current());
  space.write(
      "k.hip",
      launch_declarations +
          std::string("extern \"C\" __attribute__((global)) void k(char c, int* p) { *p = c; }\n"));
  space.make(project(
      R"(  arm: {kind: static_library, rdc: true, sources: k.hip, host_flags: --target=aarch64-linux-gnu}
  x86: {kind: host_object, rdc: true, sources: k.hip, host_flags: -fcf-protection=full}
)"));
  const std::vector<ListedOutput> outputs = read_outputs_json(space.path("out")).outputs;
  // Plain char is unsigned on AArch64.
  CHECK_LACKS(instructions_of(space, "out/" + outputs.at(0).code_objects.at(0).path),
              "sext_i32_i8");
  CHECK_HAS(instructions_of(space, "out/" + outputs.at(1).code_objects.at(0).path), "sext_i32_i8");
  CHECK_LACKS(space.tool("llvm-readelf", {"-h", "out/libarm.a"}), "X86-64");
  CHECK_HAS(space.tool("llvm-readelf", {"-n", "out/x86.o"}), "IBT, SHSTK");
}

TEST_CASE("remarks of the back end are printed in every pipeline") {
  const Workspace space(current());
  space.write("k.hip", hip_kernel("k"));
  for (const std::string setting :
       {"rdc: false", "rdc: true", "pipeline: lto", "pipeline: merged"}) {
    space.write("kgen.yaml", project("  k: {kind: code_object, sources: k.hip, " + setting +
                                     ", flags: -Rpass-analysis=kernel-resource-usage}\n"));
    space.generate();
    CHECK_HAS(space.try_build().output, "VGPRs: ");
  }
}

TEST_CASE("an edit of a response file reaches the link") {
  const Workspace space(current());
  space.write("k.hip", hip_kernel("k"));
  space.write("outer.rsp", "@" + space.path("inner.rsp") + "\n");
  space.write("inner.rsp", "\n");
  space.make(project(
      "  k: {kind: code_object, rdc: true, sources: k.hip, flags: '@$(source_dir)/outer.rsp'}\n",
      "gfx942"));
  const auto descriptor = [&] {
    return space.tool("llvm-objdump", {"-D", "-j.rodata", "out/gfx942/k.hsaco"});
  };
  CHECK_LACKS(descriptor(), "kernarg_preload_length");
  space.write("inner.rsp", "-mllvm -amdgpu-kernarg-preload-count=2\n");
  space.build();
  CHECK_HAS(descriptor(), "kernarg_preload_length");
}

TEST_CASE("a new header is noticed in a folder that only the driver knows of") {
  for (const std::string flags : {"'-Wp,-I../first'", "'@$(source_dir)/first.rsp'"}) {
    CAPTURE(flags);
    const Workspace space;
    space.write("first.rsp", "-I../first\n");
    space.write("first/other.h", "");
    space.write("second/n.h", "#define N 0x1111\n");
    space.write("k.c", "#include <n.h>\n" + c_kernel("k", "N"));
    space.make(project("  k: {kind: code_object, sources: k.c, flags: [" + flags +
                       ", -isystem, second]}\n"));
    space.write("first/n.h", "#define N 0x2222\n");
    space.build();
    CHECK_HAS(instructions_of(space, "out/gfx90a/k.hsaco"), "0x2222");
  }
}

TEST_CASE("each pass has its own side files") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace space(toolchain);
    space.write("src/h.h", "#define N 1\n");
    space.write("src/k.hip", "#include \"h.h\"\n" + std::string(launch_declarations) +
                                 hip_kernel("k", "N") + c_function("f", "1"));
    space.make(project(R"(  temps: {kind: host_object, sources: src/k.hip, flags: -save-temps}
  linked: {kind: code_object, sources: src/k.hip, rdc: true, flags: -save-temps}
  merged: {kind: code_object, sources: src/k.hip, pipeline: merged, flags: -save-temps}
  trace: {kind: host_object, sources: src/k.hip, flags: -ftime-trace}
  dwarf: {kind: host_object, sources: src/k.hip, debug: true, flags: -gsplit-dwarf}
  counted: {kind: host_object, sources: src/k.hip, host_flags: --coverage}
)",
                       "[gfx90a, gfx1030]"));
    const auto files = [&](const std::string& folder, const std::string& pattern) {
      return split(space.must({"find", "out/side-files/" + folder, "-name", pattern}), "\n");
    };
    for (const std::string pass : {"gfx90a", "gfx1030", "host"}) {
      CAPTURE(pass);
      const std::string assembly = space.read(files("temps/src/k.hip/" + pass, "*.s").at(0));
      CHECK_HAS(assembly, pass == "host" ? "hipLaunchKernel" : "amdhsa--" + pass);
      CHECK(files("trace/src/k.hip/" + pass, "*.json").size() == 1);
      CHECK(files("dwarf/src/k.hip/" + pass, "*.dwo").size() == 1);
      if (pass == "host") continue;
      CHECK_FALSE(files("linked/src/k.hip/link/" + pass, "*.bc").empty());
      CHECK_HAS(space.read(files("merged/src/k.hip/link/" + pass, "*.s").at(0)), "s_endpgm");
    }
    CHECK(files("counted/src/k.hip/host", "*.gcno").size() == 1);
    CHECK_HAS(space.tool("llvm-dwarfdump", {"out/dwarf.o"}),
              "side-files/dwarf/src/k.hip/host/k.dwo");
    CHECK(split(space.must({"find", "out", "-maxdepth", "1", "-name", "k*"}), "\n").empty());
    CHECK(split(space.must({"find", "out/.kgen/tmp", "-type", "f"}), "\n").empty());
    check_verifies(space);

    const std::string before = space.read("out/temps.o");
    space.write("src/h.h", "#define N 2\n");
    space.build();
    CHECK((space.read("out/temps.o") != before));
  }
}

TEST_CASE("the device libraries of C follow the last flag") {
  const Workspace space(current());
  space.write("m.c",
              "float __ocml_sin_f32(float);\n__attribute__((amdgpu_kernel)) void m(float* p) { *p "
              "= __ocml_sin_f32(*p); }\n");
  space.make(R"(archs: gfx90a
defaults: {device_libs: true}
targets:
  undone: {kind: code_object, sources: m.c, flags: [-ffast-math, -fno-fast-math]}
  fast: {kind: code_object, sources: m.c, flags: -ffast-math}
  plain: {kind: code_object, sources: m.c}
)");
  const auto code = [&](const std::string& name) {
    return space.section("out/gfx90a/" + name + ".hsaco", ".text");
  };
  CHECK((code("undone") == code("plain")));
  CHECK((code("fast") != code("plain")));
}

TEST_CASE("a C function that votes is called by all lanes") {
  const Workspace space;
  space.write("k.c", R"(
__attribute__((noinline)) static unsigned long vote(int p) { return __builtin_amdgcn_ballot_w64(p); }
__attribute__((amdgpu_kernel)) void k(unsigned long* out, int* in) {
  unsigned lane = __builtin_amdgcn_workitem_id_x();
  unsigned long all = vote(in[lane]);
  if (lane == 0) *out = all;
})");
  space.write("k.cpp", space.read("k.c"));
  space.make(
      "archs: gfx90a\ntargets:\n  c: {kind: code_object, sources: k.c}\n  cxx: {kind: code_object, "
      "sources: k.cpp}\n");
  for (const std::string name : {"c", "cxx"}) {
    const std::string code = instructions_of(space, "out/gfx90a/" + name + ".hsaco");
    CHECK(code.find("s_swappc") < code.find("s_and_saveexec"));
  }
}

TEST_CASE("printf works across sources, or is refused by name") {
  const auto error_of = [](const Workspace& space, const std::string& settings) {
    space.write("kgen.yaml",
                "archs: gfx90a\ntargets:\n  k: {kind: code_object, " + settings + "}\n");
    space.generate();
    const ProcessResult result = space.try_build();
    return result.ok() ? "" : result.output;
  };
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace space(toolchain);
    for (const std::string name : {"a", "b"}) {
      space.write(name + ".cl",
                  fmt::format("kernel void {0}(int x) {{ printf(\"{0} %d\", x); }}\n", name));
      space.write(name + ".hip", fmt::format("#include <hip/hip_runtime.h>\n__global__ void "
                                             "{0}(int x) {{ printf(\"{0} %d\", x); }}\n",
                                             name));
    }
    const std::string expands = ", flags: [-Xclang, -mlink-builtin-bitcode-postopt]";
    CHECK_HAS(error_of(space, "sources: a.cl"), "OpenCL's printf does not work");
    CHECK(error_of(space, "sources: a.cl" + expands).empty());
    CHECK_HAS(error_of(space, "sources: '*.cl'" + expands), "several sources call printf");
    CHECK_HAS(error_of(space, "sources: '*.cl', rdc: true" + expands), "formats get the same ID");
    if (&toolchain == &stock()) continue;
    CHECK(error_of(space, "sources: '*.hip'").empty());
    CHECK_HAS(error_of(space, "sources: '*.hip', flags: -mprintf-kind=buffered"),
              "several sources call printf");
    CHECK(error_of(space, "sources: '*.hip', flags: -mprintf-kind=buffered, rdc: true").empty());
    const std::string notes = space.tool("llvm-readelf", {"-n", "out/gfx90a/k.hsaco"});
    CHECK(notes.find("amdhsa.printf") == notes.rfind("amdhsa.printf"));
    CHECK_HAS(notes, "a %d");
    CHECK_HAS(notes, "b %d");
  }
}

TEST_CASE("a bundle is compressed as the flags say, in a format that the runtime reads") {
  const Workspace space(current());
  space.write("k.hip", host_source("k"));
  space.make(project(
      R"(  light: {kind: bundle, sources: k.hip, compress: true, flags: --offload-compression-level=1}
  heavy: {kind: bundle, sources: k.hip, compress: true, flags: --offload-compression-level=19}
  object: {kind: host_object, sources: k.hip, compress: true}
)"));
  CHECK(space.read("out/heavy.hipfb").size() < space.read("out/light.hipfb").size());
  CHECK(space.read("out/heavy.hipfb").starts_with("CCOB\2"));
  CHECK(space.section("out/object.o", ".hip_fatbin").starts_with("CCOB\2"));
  check_verifies(space);

  const Workspace old(stock());
  old.write("k.hip", host_source("k"));
  CHECK_HAS(old.refusal(project("  k: {kind: host_object, sources: k.hip, compress: true}\n")),
            "error: the runtime of HIP 5.2 cannot read a compressed bundle");
}

TEST_CASE("an archive's members have distinct names") {
  const Workspace space;
  for (const std::string name : {"a", "b", "c"}) space.write(name + "/k.c", c_function(name, "1"));
  space.write("k.hip", host_source("k"));
  space.make(project("  k: {kind: static_library, rdc: true, sources: ['*/k.c', k.hip]}\n"));
  const Strings members = split(space.tool("llvm-ar", {"t", "out/libk.a"}), "\n");
  CHECK(members.size() == 5);
  CHECK(std::set(members.begin(), members.end()).size() == members.size());
}

TEST_CASE("amdgcnspirv builds beside chips") {
  const Workspace space(current());
  space.write("h.h", "#define N 1\n");
  space.write("a.hip",
              "#include \"h.h\"\n" + std::string(launch_declarations) + hip_kernel("a", "N"));
  space.write("b.hip", host_source("b"));
  space.write("k.c", c_kernel("k"));
  const std::string archs = "[gfx90a, amdgcnspirv]";
  space.make(project(R"(  packed: {kind: bundle, sources: a.hip, flags: -use-spirv-backend}
  object: {kind: host_object, sources: a.hip, flags: -use-spirv-backend}
  linked: {kind: host_object, sources: '*.hip', rdc: true, flags: -use-spirv-backend}
)",
                     archs));
  CHECK_HAS(space.tool("clang-offload-bundler", {"--type=o", "--list", "--input=out/packed.hipfb"}),
            "hip-spirv64-amd-amdhsa--amdgcnspirv");
  for (const std::string file : {"out/object.o", "out/linked.o"}) {
    CHECK_HAS(space.section(file, ".hip_fatbin"), "\x03\x02\x23\x07");
  }
  CHECK_HAS(space.must({kgen_program(), "report", "-B", "out"}), "gfx90a");
  check_verifies(space);
  space.write("h.h", "#define N 2\n");
  CHECK(has(space.build(), "HIP amdgcnspirv a.hip"));

  CHECK_HAS(space.refusal(
                project("  k: {kind: bundle, sources: k.c, flags: -use-spirv-backend}\n", archs)),
            "only HIP can be compiled for amdgcnspirv");
  CHECK_HAS(Workspace(stock()).refusal(
                project("  k: {kind: bundle, sources: " + space.path("b.hip") + "}\n", archs)),
            "this clang cannot write amdgcnspirv");
}

}  // namespace
}  // namespace kgen::test
