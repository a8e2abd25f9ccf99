// What a project file selects: architectures, options, variants, conditions, imports and globs.
#include "tests/e2e/device_sources.h"

namespace kgen::test {
namespace {

Strings outputs_of(const Workspace& space) {
  Strings paths;
  for (const auto& [path, hash] : space.output_hashes()) paths.push_back(path);
  return paths;
}

}  // namespace

TEST_CASE("a file that uses most keys at once builds what it says") {
  const Workspace space(current());
  space.write("include/scale.h", "#define SCALE 0x1230\n");
  space.write("comm/comm.h", "__attribute__((device)) int rank();\n");
  space.write("comm/rank.hip",
              "#include <scale.h>\n__attribute__((device)) int rank() { return SCALE; }\n");
  space.write("gemm.hip", "#include <comm.h>\n" + hip_kernel("gemm", "rank() + sizeof(ELEMENT)") +
                              "#ifdef __FAST_MATH__\n" + hip_kernel("fast") + "#endif\n");
  space.write("gemm_mfma.hip", hip_kernel("mfma", "TILE * 0x100"));
  space.write("runtime/kgen.yaml", "targets:\n  fill: {kind: code_object, sources: fill.c}\n");
  space.write("runtime/fill.c", "#include <scale.h>\n" + c_kernel("fill", "SCALE"));
  space.make(R"yaml(
project: demo
archs: [gfx90a:xnack-, gfx942, rdna3]
families: {rdna3: [gfx1100, gfx1101, gfx1102]}
options: {fast_math: false}
defaults: {include_dirs: [include]}
variants:
  debug: {optimize: 0, debug: true}
imports: [runtime/kgen.yaml]

targets:
  comm:
    kind: bitcode
    sources: [comm/*.hip]
    public: {include_dirs: [comm]}

  gemm_$(T):
    kind: code_object
    pipeline: merged
    matrix: {T: [float, double]}
    sources:
      - gemm.hip
      - {path: gemm_mfma.hip, only_archs: [gfx9*], defines: [TILE=32]}
    defines: [ELEMENT=$(T)]
    deps: [comm]
    when:
      - {if: {fast_math: true, arch: rdna3}, flags: [-ffast-math]}
    install: lib/demo

  kernels:
    kind: embed
    deps: [gemm_float, gemm_double]
)yaml",
             {"-D", "fast_math=true", "--arch", "gfx90a:xnack-;GFX1101"});
  CHECK(space.kernels("out/gfx90a-xnack-/gemm_float.hsaco") == Strings{"gemm", "mfma"});
  CHECK(space.kernels("out/gfx1101/gemm_float.hsaco") == Strings{"fast", "gemm"});
  CHECK(space.target_id("out/gfx90a-xnack-/gemm_double.hsaco") == "gfx90a:xnack-");
  CHECK_HAS(instructions_of(space, "out/gfx1101/gemm_float.hsaco"), "0x1234");
  CHECK_HAS(instructions_of(space, "out/gfx1101/gemm_double.hsaco"), "0x1238");
  CHECK_HAS(instructions_of(space, "out/gfx1101/fill.hsaco"), "0x1230");
  CHECK_HAS(space.read("out/kernels.c"), "gfx1101/gemm_double.hsaco");
}

TEST_CASE("settings apply in the order defaults, target, when, source, variant") {
  const Workspace space;
  space.write("k.c", c_kernel("k", "LEVEL"));
  const std::string yaml = R"(
archs: gfx90a
options: {on: true}
defaults: {flags: [-w, -DLEVEL=0x1231]}
variants: {last: {flags: -DLEVEL=0x1235, debug: true}}
targets:
  a: {kind: code_object, sources: k.c}
  b: {kind: code_object, sources: k.c, flags: -DLEVEL=0x1232}
  c:
    kind: code_object
    when: [{if: {on: true}, flags: -DLEVEL=0x1233}]
    flags: -DLEVEL=0x1232
    sources: k.c
  d:
    kind: code_object
    sources: [{path: k.c, flags: -DLEVEL=0x1234, debug: false}]
    when: [{if: {on: true}, flags: -DLEVEL=0x1233}]
)";
  const auto code = [&](const std::string& name) {
    return instructions_of(space, "out/gfx90a/" + name + ".hsaco");
  };
  space.make(yaml);
  CHECK_HAS(code("a"), "0x1231");
  CHECK_HAS(code("b"), "0x1232");
  CHECK_HAS(code("c"), "0x1233");
  CHECK_HAS(code("d"), "0x1234");
  space.make(yaml, {"--variant", "last"});
  CHECK_HAS(code("d"), "0x1235");
  CHECK(!space.section("out/gfx90a/d.hsaco", ".debug_info").empty());
}

TEST_CASE("conditions see options, axes, architectures, the variant and tool versions") {
  const Workspace space;
  for (const std::string name : {"base", "option", "any", "both", "negated", "variant", "old"}) {
    space.write(name + ".c", c_kernel("is_" + name));
  }
  const std::string yaml = R"(
archs: [gfx908, gfx1030]
families: {CDNA: [gfx908, gfx90a]}
options: {net: {default: none, choices: [none, ipc, gda]}}
variants: {asan: {features: xnack+}}
targets:
  k$(N):
    kind: code_object
    matrix: {N: [1, 2, 3], exclude: [{N: 3}]}
    sources: base.c
    when:
      - {if: {net: gda}, sources: option.c}
      - {if: {net: [ipc, gda]}, sources: any.c}
      - {if: {N: 2, arch: cdna}, sources: both.c}
      - {unless: {arch: gfx9*}, sources: negated.c}
      - {if: {variant: asan}, sources: variant.c}
      - {if: {llvm_version: ">=19", hip_version: "<7"}, unless: {N: 1}, sources: old.c}
)";
  space.make(yaml, {"-D", "net=ipc"});
  CHECK(outputs_of(space) ==
        Strings{"gfx1030/k1.hsaco", "gfx1030/k2.hsaco", "gfx908/k1.hsaco", "gfx908/k2.hsaco"});
  CHECK(space.kernels("out/gfx908/k1.hsaco") == Strings{"is_any", "is_base"});
  CHECK(space.kernels("out/gfx908/k2.hsaco") == Strings{"is_any", "is_base", "is_both", "is_old"});
  CHECK(space.kernels("out/gfx1030/k1.hsaco") == Strings{"is_any", "is_base", "is_negated"});

  space.make(yaml, {"--variant", "asan"});
  CHECK(space.kernels("out/gfx908-xnack+/k1.hsaco") == Strings{"is_base", "is_variant"});
  CHECK(space.target_id("out/gfx908-xnack+/k1.hsaco") == "gfx908:xnack+");
  CHECK(space.target_id("out/gfx1030/k1.hsaco") == "gfx1030");
}

TEST_CASE("filters narrow the selection, and a fixed list ignores it") {
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  space.write("gfx90a/own.c", c_kernel("for_gfx90a"));
  space.write("gfx1030/own.c", c_kernel("for_gfx1030"));
  space.write("kgen.yaml", R"(
archs: gfx906
arch_names: {gfx900: "9"}
targets:
  only: {kind: code_object, sources: k.c, only_archs: gfx90a}
  skip: {kind: code_object, sources: k.c, skip_archs: gfx9*}
  none: {kind: code_object, sources: k.c, only_archs: gfx11*}
  fixed: {kind: code_object, sources: k.c, archs: gfx900, output: $(Name)$(arch_name).co}
  own: {kind: code_object, sources: $(chip)/own.c}
  all_there: {kind: bundle, deps: [only, none, fixed]}
)");
  CHECK_HAS(space.generate({"--arch", "gfx90a:xnack- gfx1030"}), "note: skipping 'none'");
  space.build();
  CHECK(outputs_of(space) == Strings{"Fixed9.co", "all_there.hipfb", "gfx1030/own.hsaco",
                                     "gfx1030/skip.hsaco", "gfx90a-xnack-/only.hsaco",
                                     "gfx90a-xnack-/own.hsaco"});
  CHECK(space.target_id("out/Fixed9.co") == "gfx900");
  CHECK(space.kernels("out/gfx1030/own.hsaco") == Strings{"for_gfx1030"});
  CHECK(space.bundle_ids("out/all_there.hipfb") == Strings{"gfx900", "gfx90a:xnack-"});
}

TEST_CASE("fold builds the selected chips of a generic target once") {
  const Workspace space(current());
  space.write("k.c", c_kernel("k"));
  space.make(R"(
archs: [gfx1100, gfx1101, gfx90a]
fold: {gfx11-generic: [gfx11*], gfx12-generic: [gfx12*]}
targets:
  k: {kind: code_object, sources: k.c}
)");
  CHECK(outputs_of(space) == Strings{"gfx11-generic/k.hsaco", "gfx90a/k.hsaco"});
  CHECK(space.target_id("out/gfx11-generic/k.hsaco") == "gfx11-generic");
}

TEST_CASE("variables reach defines and output names, and text stays text") {
  const Workspace space;
  space.write("box_blur.c", "__attribute__((section(\"words\"))) const char text[] = WORDS;\n");
  space.make(R"yaml(
archs: gfx90a:xnack-
options: {tag: "a b"}
targets:
  my_k:
    kind: code_object
    per_source: true
    sources: box_blur.c
    defines: 'WORDS="$(name) $(Name) $(stem) $(target_id) $(chip) $(arch) $(tag) $$(x) `y`"'
    section: words
    output: $(Stem).txt
)yaml");
  CHECK(split(space.read("out/BoxBlur.txt"), std::string(1, '\0')) ==
        Strings{"my_k MyK box_blur gfx90a:xnack- gfx90a gfx90a-xnack- a b $(x) `y`"});
}

TEST_CASE("a path in a flag is relative to the file that holds it") {
  const Workspace space;
  space.write("sub/include/a.h", "#define A 0x1200\n");
  space.write("sub/forced.h", "#define B 0x34\n");
  space.write("sub/exports.map", "{ global: *.kd; local: *; };\n");
  space.write("sub/k.c", "#include <a.h>\n" + c_kernel("k", "A + B"));
  space.write("sub/kgen.yaml", R"(
targets:
  k:
    kind: code_object
    sources: k.c
    flags: [-Iinclude, -include, forced.h]
    device_link_flags: '-Wl,--version-script=exports.map'
)");
  space.make("archs: gfx90a\nimports: sub\n");
  CHECK_HAS(instructions_of(space, "out/gfx90a/k.hsaco"), "0x1234");
  CHECK(space.tool("llvm-nm", {"-D", "-j", "out/gfx90a/k.hsaco"}) == "k.kd\n");
}

TEST_CASE("only the target ID sets xnack") {
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  CHECK_HAS(space.refusal(R"(
archs: gfx90a
targets:
  k: {kind: code_object, sources: k.c, flags: [-Xclang, -target-feature, -Xclang, +xnack]}
)"),
            "as in gfx90a:xnack+");
}

TEST_CASE("globs are sorted, and ninja notices files that come and go") {
  const Workspace space;
  space.write("src/z.c", c_kernel("z"));
  space.write("src/deep/er/m.c", c_kernel("m"));
  space.write("src/a.c", c_kernel("a"));
  space.make("archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: src/**/*.c}\n");
  const std::string code = instructions_of(space, "out/gfx90a/k.hsaco");
  CHECK(code.find("<a>:") < code.find("<m>:"));
  CHECK(code.find("<m>:") < code.find("<z>:"));

  space.write("src/deep/new/n.c", c_kernel("n"));
  CHECK(starting_with(space.build(), "C ") == Strings{"C gfx90a src/deep/new/n.c"});
  space.remove("src/z.c");
  CHECK(starting_with(space.build(), "C ").empty());
  CHECK(space.kernels("out/gfx90a/k.hsaco") == Strings{"a", "m", "n"});
  CHECK(space.has_no_work());
}

}  // namespace kgen::test
