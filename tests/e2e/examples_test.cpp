// The example of each pipeline, built on both toolchains and looked into.
#include "tests/support/workspace.h"

namespace kgen::test {
namespace {

void build_example(const Workspace& space, const std::string& name, const Strings& arguments = {}) {
  space.copy_example(name);
  space.generate(arguments);
  space.build();
  CHECK(space.has_no_work());
}

}  // namespace

TEST_CASE("a bare kgen and ninja build a project in place, and a YAML edit regenerates") {
  const Workspace space;
  space.write("kgen.yaml", "archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: k.hip}\n");
  space.write("k.hip", hip_kernel("k"));
  space.must({kgen_program()}, {"ROCM_PATH", "HIP_PATH"});
  space.must({"ninja"});
  CHECK(space.kernels("build/gfx90a/k.hsaco") == Strings{"k"});
  CHECK(space.must({"ninja"}) == "[1/1] KGEN checking the project\nninja: no work to do.\n");

  space.write("kgen.yaml", "archs: gfx90a\ntargets:\n  j: {kind: code_object, sources: k.hip}\n");
  space.must({"ninja"});
  CHECK(space.exists("build/gfx90a/j.hsaco"));
  CHECK_FALSE(space.exists("build/gfx90a/k.hsaco"));
  CHECK(space.must({"ninja"}) == "[1/1] KGEN checking the project\nninja: no work to do.\n");
}

TEST_CASE("HIP becomes a host object for all architectures, one for each, and a bundle") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace space(toolchain);
    build_example(space, "fatbin", {"--arch=gfx90a,gfx1030"});
    const Strings both{"gfx1030", "gfx90a"};
    CHECK(space.bundle_ids("out/saxpy.o") == both);
    CHECK(space.bundle_ids("out/saxpy_module.hipfb") == both);
    CHECK_HAS(space.symbols("out/saxpy.o"), "T _Z12launch_saxpy");
    for (const std::string& id : both) {
      CHECK(space.bundle_ids("out/" + id + "/saxpy_single.o") == Strings{id});
      const std::string code = space.unbundle("out/saxpy.o", id);
      CHECK(space.target_id(code) == id);
      CHECK(space.kernels(code) == Strings{"saxpy"});
      // The two chips spell their wave masks differently.
      CHECK_HAS(space.tool("llvm-objdump", {"-d", code}),
                id == "gfx90a" ? "s_and_saveexec_b64" : "_lo");
    }
  }
}

TEST_CASE("a lone device function survives in a loadable file, and through a bundle") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace space(toolchain);
    build_example(space, "probe", {"--arch=gfx90a"});
    const std::string probe = "out/gfx90a/probe.hsaco";
    CHECK_HAS(space.tool("llvm-readelf", {"-h", probe}), "DYN (Shared object file)");
    CHECK_HAS(space.tool("llvm-objdump", {"-d", probe}), "<count_visit>:");
    CHECK(space.read("out/gfx90a/probe_unbundled.hsaco") == space.read(probe));
  }
}

TEST_CASE("freestanding C keeps every kernel through LTO and minimising, and nothing else") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace space(toolchain);
    build_example(space, "freestanding", {"--arch=gfx90a:xnack-,gfx1030"});
    for (const std::string folder : {"gfx90a-xnack-", "gfx1030"}) {
      const std::string file = "out/" + folder + "/blit.hsaco";
      CHECK(space.tool("llvm-nm", {"-D", "-j", file}) ==
            "copy_bytes.kd\ncopy_words.kd\nfill_bytes.kd\nfill_words.kd\n");
      CHECK_LACKS(space.read(file), "unused_group_count");
      CHECK_LACKS(space.tool("llvm-readelf", {"-S", file}), ".comment");
    }
    CHECK(space.target_id("out/gfx90a-xnack-/blit.hsaco") == "gfx90a:xnack-");
    CHECK(space.target_id("out/gfx1030/blit.hsaco") == "gfx1030");
  }
}

TEST_CASE("a hidden C kernel is exported under every pipeline, and a static one is an error") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace space(toolchain);
    space.write("k.c", "__attribute__((visibility(\"hidden\"))) " + c_kernel("hidden") +
                           "__attribute__((weak)) " + c_kernel("weak") + c_kernel("plain"));
    space.make(R"(
archs: gfx90a
targets:
  k_$(way):
    {kind: code_object, sources: k.c, pipeline: $(way), matrix: {way: [direct, lto, merged]}, flags: -fvisibility=hidden}
)");
    for (const std::string way : {"direct", "lto", "merged"}) {
      CHECK(space.kernels("out/gfx90a/k_" + way + ".hsaco") == Strings{"hidden", "plain", "weak"});
    }
    space.write("k.c", "static __attribute__((used)) " + c_kernel("local"));
    const ProcessResult result = space.try_build();
    CHECK_FALSE(result.ok());
    CHECK_HAS(result.output, "local");
  }
}

TEST_CASE("a bitcode library merges with a kernel into optimised code for a full target ID") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace space(toolchain);
    const Strings options{"--arch=gfx90a:sramecc+:xnack-",
                          "--install-prefix=" + space.path(".prefix")};
    build_example(space, "merged", options);
    const std::string code = "out/gfx90a-sramecc+-xnack-/mailbox_test.hsaco";
    const std::string library = "out/gfx90a-sramecc+-xnack-/mailbox.bc";
    CHECK(space.target_id(code) == "gfx90a:sramecc+:xnack-");
    CHECK(space.kernels(code) == Strings{"post_until_full"});
    CHECK_HAS(space.symbols(library), "T mailbox_clear");
    CHECK_HAS(space.tool("llvm-readelf", {"--notes", code}), ".private_segment_fixed_size: 0\n");
    CHECK_LACKS(space.tool("llvm-objdump", {"--disassemble-symbols=post_until_full", code}),
                "s_swappc");
    CHECK_LACKS(space.must({"ninja", "-C", "out", "-t", "commands"}), "-Xclang -target-feature");

    space.build({"install"});
    const Strings installed =
        split(space.must({"find", ".prefix/share/mailbox", "-type", "f"}), "\n");
    REQUIRE(installed.size() == 1);
    CHECK(space.read(installed[0]) == space.read(code));
  }
}

TEST_CASE("without opt, an optional target is skipped and any other is an error") {
  const Workspace space;
  for (const std::string tool : {"clang", "ld.lld", "llvm-link"}) {
    space.write_program("llvm/bin/" + tool,
                        "#!/bin/sh\nexec " + space.toolchain.tool(tool) + " \"$@\"\n");
  }
  space.write("k.c", c_kernel("k"));
  const std::string yaml = R"(archs: gfx90a
targets:
  plain: {kind: code_object, sources: k.c}
  merged: {kind: code_object, sources: k.c, pipeline: merged)";
  const Strings options{"--llvm-path=" + space.path("llvm")};
  const std::string error = space.refusal(yaml + "}\n", options);
  CHECK_HAS(error, "kgen.yaml:4:3: error:");
  CHECK_HAS(error, "opt");

  space.write("kgen.yaml", yaml + ", optional: true}\n");
  CHECK_HAS(space.generate(options), "warning: skipping 'merged'");
  CHECK(space.build() == Strings{"C gfx90a k.c", "LLD gfx90a k.c"});

  const Strings misnamed{"--tool=opt=" + space.path("absent")};
  CHECK_HAS(space.generate(misnamed), "warning: skipping 'merged': --tool opt=");
  CHECK_HAS(space.refusal(yaml + "}\n", misnamed), "kgen.yaml:4:3: error: --tool opt=");
}

TEST_CASE("OpenCL 2.0 gives a version 4 code object for each file and chip") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace space(toolchain);
    build_example(space, "opencl", {"--arch=gfx900,gfx90a"});
    for (const std::string chip : {"gfx900", "gfx90a"}) {
      const std::string file = "out/" + chip + "_ToneMap.hsaco";
      CHECK(space.target_id(file) == chip);
      CHECK(space.kernels(file) == Strings{"tone_map"});
      CHECK(space.kernels("out/" + chip + "_BoxBlur.hsaco") == Strings{"box_blur"});
      CHECK(space.read(file).at(8) == 2);  // The ELF ABI version of code object v4.
      CHECK_HAS(space.tool("llvm-objdump", {"-d", file}), "v_exp_f32");
    }
  }
}

TEST_CASE("the oldest supported LLVM builds each pipeline") {
  const Workspace space;
  space.copy_example("merged");
  space.write("k.hip",
              "#include <hip/hip_runtime.h>\n" + hip_kernel("k") + std::string(20'000, '\n'));
  space.write("k.c", c_kernel("k"));
  space.write("k.cl", "kernel void k(global float* x) { x[get_global_id(0)] = exp(*x); }\n");
  space.make(R"(archs: gfx90a:xnack-
defaults: {include_dirs: mailbox}
targets:
  library: {kind: bitcode, sources: mailbox/mailbox.hip}
  merged: {kind: code_object, pipeline: merged, sources: mailbox_test.hip, deps: library}
  host: {kind: host_object, rdc: true, sources: [mailbox_test.hip, mailbox/mailbox.hip]}
  direct: {kind: host_object, sources: k.hip}
  lto: {kind: code_object, pipeline: lto, minimize: true, std: c23, sources: k.c}
  opencl: {kind: code_object, sources: k.cl}
)",
             {"--llvm-path=/usr/lib/llvm-16"});
  const std::string folder = "out/gfx90a-xnack-/";
  CHECK_HAS(space.read(folder + "opencl.hsaco"), "LLD 16");
  CHECK(space.kernels(folder + "merged.hsaco") == Strings{"post_until_full"});
  CHECK(space.kernels(space.unbundle("out/host.o", "gfx90a:xnack-")) == Strings{"post_until_full"});
  CHECK(space.kernels(space.unbundle("out/direct.o", "gfx90a:xnack-")) == Strings{"k"});
  CHECK(space.kernels(folder + "lto.hsaco") == Strings{"k"});
  CHECK(space.target_id(folder + "lto.hsaco") == "gfx90a:xnack-");
}

TEST_CASE("a target ID reaches the metadata as written, and never becomes a generic one") {
  const Workspace space(current());
  space.write("k.c", c_kernel("k"));
  space.make(
      "archs: [gfx942:sramecc+:xnack-, gfx1100]\ntargets:\n  k: {kind: bundle, sources: k.c}\n");
  const Strings ids{"gfx1100", "gfx942:sramecc+:xnack-"};
  CHECK(space.bundle_ids("out/k.hipfb") == ids);
  for (const std::string& id : ids) CHECK(space.target_id(space.unbundle("out/k.hipfb", id)) == id);
}

TEST_CASE("names that hand-written builds confuse stay apart, and an unresolved call fails") {
  const Workspace space;
  const Strings files{"a/b.c", "a_b.c", "x/ctx.c", "y/ctx.c"};
  for (size_t index = 0; index < files.size(); ++index) {
    space.write(files[index], c_kernel("k" + std::to_string(index), "VALUE"));
  }
  space.make(
      "archs: gfx90a\ntargets:\n  k: {kind: code_object, pipeline: lto, sources: ['**/*.c'], "
      "flags: -DVALUE=1}\n");
  CHECK(space.kernels("out/gfx90a/k.hsaco") == Strings{"k0", "k1", "k2", "k3"});

  space.write("aB.c", "int absent(void);\n" + c_kernel("k", "absent()"));
  CHECK_HAS(space.refusal(R"(archs: gfx90a
targets:
  k: {kind: code_object, per_source: true, sources: [a_b.c, aB.c], output: $(Stem).hsaco}
)"),
            "two steps would write 'AB.hsaco'");

  for (const std::string way : {"direct", "lto", "merged"}) {
    space.write("kgen.yaml",
                "archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: aB.c, pipeline: " +
                    way + "}\n");
    const ProcessResult result = space.try_build();
    CHECK_FALSE(result.ok());
    CHECK_HAS(result.output, "absent");
  }
}

}  // namespace kgen::test
