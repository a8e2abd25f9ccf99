// What `deps` pass along, and the commands that make sources and headers.
#include "tests/e2e/device_sources.h"

namespace kgen::test {

TEST_CASE("a diamond links its base once, and passes public settings through") {
  const Workspace space;
  space.write("base/base.h", "int base(void);\n");
  space.write("base.c", c_function("base", "STEP + SECRET"));
  space.write("left.c", "#include <base.h>\n" + c_function("left", "base()"));
  space.write("right.c", "#include <base.h>\n" + c_function("right", "base()"));
  space.write("k.c",
              "#include <base.h>\n#ifdef SECRET\n#error a private define leaked\n#endif\n"
              "int left(void), right(void);\n" +
                  c_kernel("k", "left() + right() + STEP"));
  space.make(R"(
archs: [gfx90a, gfx1030]
targets:
  base:
    kind: bitcode
    sources: base.c
    defines: SECRET=1
    public: {include_dirs: base}
    when:
      - {if: {arch: gfx90a}, public: {defines: STEP=0x100}}
      - {if: {arch: gfx1030}, public: {defines: STEP=0x200}}
  left: {kind: bitcode, sources: left.c, deps: base}
  right: {kind: bitcode, sources: right.c, deps: base}
  $(P):
    kind: code_object
    matrix: {P: [direct, lto, merged]}
    pipeline: $(P)
    sources: k.c
    deps: [left, right]
)");
  for (const std::string pipeline : {"direct", "lto", "merged"}) {
    CHECK_HAS(instructions_of(space, "out/gfx90a/" + pipeline + ".hsaco"), "0x302");
    CHECK_HAS(instructions_of(space, "out/gfx1030/" + pipeline + ".hsaco"), "0x602");
  }
  CHECK_HAS(space.symbols("out/gfx90a/left.bc"), "T base");
}

TEST_CASE("lto keeps a dependency's kernels and drops its unused functions") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    const Workspace space(toolchain);
    space.write("lib.c", c_function("needed", "0x1234") + c_function("unused", "0x777") +
                             c_kernel("in_library"));
    space.write("k.c", c_caller("k", "needed"));
    space.write("jump.s", ".text\n.globl jump\njump:\n  s_add_u32 s0, s0, unused@rel32@lo+4\n");
    space.make(R"(
archs: gfx90a
targets:
  lib: {kind: bitcode, sources: lib.c}
  k: {kind: code_object, pipeline: lto, sources: k.c, deps: lib}
  small: {kind: code_object, pipeline: lto, minimize: true, sources: k.c, deps: lib}
  jumps: {kind: code_object, pipeline: lto, sources: [k.c, jump.s], deps: lib}
)");
    for (const std::string file : {"out/gfx90a/k.hsaco", "out/gfx90a/small.hsaco"}) {
      CHECK(space.kernels(file) == Strings{"in_library", "k"});
      CHECK_HAS(instructions_of(space, file), "0x1234");
      CHECK_LACKS(instructions_of(space, file), "0x777");
    }
    CHECK(space.tool("llvm-nm", {"-D", "-j", "out/gfx90a/small.hsaco"}) == "in_library.kd\nk.kd\n");
    CHECK_HAS(instructions_of(space, "out/gfx90a/jumps.hsaco"), "0x777");
  }
}

TEST_CASE("a cycle, a missing architecture and a clash of versions are located errors") {
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  const auto refusal = [&](const std::string& keys) {
    return space.refusal(
        "archs: [gfx90a, gfx1030]\ntargets:\n"
        "  k: {kind: bitcode, sources: k.c, deps: lib, code_object_version: 4}\n"
        "  lib: {kind: bitcode, sources: k.c, " +
        keys + "}\n");
  };
  CHECK_HAS(refusal("deps: k"), "kgen.yaml:4:44: error: dependency cycle: k -> lib -> k");
  CHECK_HAS(refusal("only_archs: gfx90a, code_object_version: 4"),
            "kgen.yaml:3:42: error: 'lib' is not built for gfx1030");
  CHECK_HAS(refusal("code_object_version: 5"), "kgen.yaml:3:3: error: the dependency 'lib'");
}

TEST_CASE("a dependency that passes nothing is refused, but a program's are built with it") {
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  space.write("main.c", "int main(void) { return 0; }\n");
  const std::string start = "archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: k.c}\n";
  CHECK_HAS(space.refusal(start + "  more: {kind: code_object, sources: k.c, deps: k}\n"),
            "kgen.yaml:4:49: error: a target of kind code_object takes nothing from 'k'");
  space.write("kgen.yaml", start + "  app: {kind: executable, sources: main.c, deps: k}\n");
  space.generate();
  space.build({"app"});
  CHECK(space.kernels("out/gfx90a/k.hsaco") == Strings{"k"});
}

TEST_CASE("a command's sources and headers are waited for, and follow its depfile") {
  const Workspace space;
  space.write("value.txt", "0x1234");
  space.write("made.in", c_function("made", "0x10000"));
  space.write_program("generate", R"sh(#!/bin/sh
sleep 0.2
echo "#define VALUE $(cat "$1/value.txt")" > "$2/value.h"
cp "$1/made.in" "$2/made.c"
echo "value.h: $1/value.txt $1/made.in" > "$2/inputs.d"
)sh");
  space.write("k.c", "#include <value.h>\nint made(void);\n" + c_kernel("k", "made() + VALUE"));
  space.make(R"(
archs: gfx90a
targets:
  k: {kind: code_object, sources: k.c, deps: generated}
  generated:
    kind: command
    run: [$(source_dir)/generate, $(source_dir), $(build_dir)/gen]
    outputs: [gen/value.h, gen/made.c]
    depfile: gen/inputs.d
)");
  CHECK_HAS(instructions_of(space, "out/gfx90a/k.hsaco"), "0x11234");

  space.write("value.txt", "0x4321");
  CHECK(space.build() == Strings{"C gfx90a k.c", "LTO gfx90a k", "RUN generated"});
  CHECK_HAS(instructions_of(space, "out/gfx90a/k.hsaco"), "0x14321");
  space.write("value.txt", "0x4321");
  CHECK(space.build() == Strings{"RUN generated"});
  CHECK(space.has_no_work());
}

TEST_CASE("a command for each architecture serves that architecture, through a library too") {
  const Workspace space;
  space.write("name.sh", "sleep 0.2\necho \"#define NAME for_$1\" > \"$2\"\n");
  space.write("lib.c", c_function("f", "1"));
  space.write("k.c", "#include <name.h>\n" + c_kernel("NAME"));
  space.write("kgen.yaml", R"(
archs: [gfx90a, gfx1030]
targets:
  names:
    kind: command
    per_arch: true
    run: [sh, $(source_dir)/name.sh, $(chip), $(build_dir)/$(arch)/name.h]
    outputs: $(arch)/name.h
  lib: {kind: bitcode, sources: lib.c, deps: names}
  k: {kind: code_object, sources: k.c, deps: lib}
)");
  space.generate();
  CHECK(starting_with(space.build({"gfx90a"}), "RUN") == Strings{"RUN gfx90a names"});
  space.build();
  CHECK(space.kernels("out/gfx90a/k.hsaco") == Strings{"for_gfx90a"});
  CHECK(space.kernels("out/gfx1030/k.hsaco") == Strings{"for_gfx1030"});
}

TEST_CASE("a bundle takes the code objects that a command rewrites") {
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  space.make(R"(
archs: [gfx90a, gfx1030]
targets:
  k: {kind: code_object, sources: k.c}
  strip:
    kind: command
    per_arch: true
    run: [llvm-objcopy, -R.comment, $(build_dir)/$(arch)/k.hsaco, $(build_dir)/$(arch)/bare.hsaco]
    outputs: bare.hsaco
  stripped: {kind: bundle, deps: strip}
)");
  for (const std::string arch : {"gfx90a", "gfx1030"}) {
    CHECK(space.read(space.unbundle("out/stripped.hipfb", arch)) ==
          space.read("out/" + arch + "/bare.hsaco"));
  }
}

TEST_CASE("the build makes a generator, runs it, and reruns it when it changes") {
  const Workspace space;
  const auto write_generator = [&](const std::string& kernel) {
    space.write("writer.c",
                "#include <stdio.h>\nint main(int count, char** words) {\n"
                "  return fputs(\"" +
                    std::string(trim(c_kernel(kernel))) + "\", fopen(words[1], \"w\")) < 0;\n}\n");
  };
  write_generator("first");
  space.make(R"(
archs: gfx90a
targets:
  k: {kind: code_object, sources: $(build_dir)/by_path.c}
  by_path:
    kind: command
    run: [$(build_dir)/bin/writer, $(build_dir)/by_path.c]
    outputs: by_path.c
  by_name:
    kind: command
    deps: writer
    run: [writer, $(build_dir)/by_name.c]
    outputs: by_name.c
  writer: {kind: executable, sources: writer.c}
)");
  CHECK(space.kernels("out/gfx90a/k.hsaco") == Strings{"first"});
  CHECK_LACKS(space.tool("llvm-readelf", {"-d", "out/bin/writer"}), "libamdhip64");
  write_generator("second");
  space.build();
  CHECK(space.kernels("out/gfx90a/k.hsaco") == Strings{"second"});
  CHECK_HAS(space.read("out/by_name.c"), "second");
}

TEST_CASE("a command that could not work is refused where it is written") {
  const Workspace space;
  space.write("script.sh", "");
  const auto refusal = [&](const std::string& run) {
    return space.refusal("archs: gfx90a\ntargets:\n  c:\n    kind: command\n    outputs: x.h\n" +
                         ("    run: " + run + "\n"));
  };
  CHECK_HAS(refusal("[no-such-program]"), "kgen.yaml:6:11: error: cannot find a program");
  CHECK_HAS(refusal("[echo, $(chip)]"), "per_arch: true");
  CHECK_HAS(refusal("[echo]\n    depfile: ../x.d"), "not a file in the build folder");
  const std::string relative = refusal("[sh, script.sh]");
  CHECK_HAS(relative, "kgen.yaml:6:15: error:");
  CHECK_HAS(relative, "$(source_dir)/script.sh");
}

}  // namespace kgen::test
