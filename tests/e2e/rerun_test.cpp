// Exactly which steps an edit reruns.
#include <fmt/format.h>

#include "tests/e2e/build_contents.h"
#include "tests/e2e/padding.h"

namespace kgen::test {
namespace {

Strings without_precompiling(Strings steps) {
  std::erase_if(steps, [](const std::string& step) { return step.starts_with("PCH"); });
  return steps;
}

std::string host_project(const std::string& archs) {
  return fmt::format("archs: [{}]\n{}targets:\n  k: {{kind: host_object, sources: k.hip}}\n", archs,
                     bare_hip);
}

void write_host_sources(const Workspace& space) {
  space.write("chip.h", "#define CHIP 1\n");
  space.write("device.h", "#define DEVICE 1\n");
  space.write("k.hip", std::string(R"(#ifdef __gfx90a__
#include "chip.h"
#else
#define CHIP 0
#endif
#ifdef __HIP_DEVICE_COMPILE__
#include "device.h"
#else
#define DEVICE 0
#endif
)") + launch_declarations + hip_kernel("k", "CHIP + DEVICE"));
}

}  // namespace

TEST_CASE("a nested header reruns its readers in every language") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    INFO(toolchain.name);
    const Workspace space(toolchain);
    const std::string include = "#include \"outer.h\"\n";
    space.write("outer.h", "#include \"deep/inner.h\"\n");
    space.write("deep/inner.h", "#define VALUE 1\n");
    space.write("a.hip", include + hip_kernel("a", "VALUE"));
    space.write("b.cl", include + "kernel void b(global int* out) { *out = VALUE; }\n");
    space.write("c.c", include + c_kernel("c", "VALUE"));
    space.write("d.cpp", include + "extern \"C\" " + c_kernel("d", "VALUE"));
    space.write("e.S", include + ".text\n.globl e\ne: s_mov_b32 s0, VALUE\n");
    space.write("f.c", c_kernel("f"));
    space.make(
        fmt::format("archs: gfx90a\n{}targets:\n  k: {{kind: code_object, per_source: true, "
                    "sources: [a.hip, b.cl, c.c, d.cpp, e.S, f.c]}}\n",
                    bare_hip));
    const BuildContents before = contents_of(space);
    space.write("deep/inner.h", "#define VALUE 2\n");
    const Strings steps = space.build();
    for (const char* step : {"HIP gfx90a a.hip", "OPENCL gfx90a b.cl", "C gfx90a c.c",
                             "C++ gfx90a d.cpp", "ASM gfx90a e.S"}) {
      CHECK(starting_with(steps, step).size() == 1);
    }
    CHECK_LACKS(join(steps, "\n"), "f.c");
    CHECK(differences(contents_of(space), before) ==
          Strings{"gfx90a/a.hsaco differs", "gfx90a/b.hsaco differs", "gfx90a/c.hsaco differs",
                  "gfx90a/d.hsaco differs", "gfx90a/e.hsaco differs"});
  }
}

TEST_CASE("an edit reruns only the passes that read it") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    INFO(toolchain.name);
    const Workspace space(toolchain);
    write_host_sources(space);
    space.make(host_project("gfx906, gfx90a"));

    space.write("chip.h", "#define CHIP 2\n");
    CHECK(space.build() ==
          Strings{"BUNDLE k", "FATBIN k.hip", "HIP gfx90a k.hip", "LLD gfx90a k.hip"});

    space.write("device.h", "#define DEVICE 2\n");
    CHECK(space.build() == Strings{"BUNDLE k", "FATBIN k.hip", "HIP gfx906 k.hip",
                                   "HIP gfx90a k.hip", "LLD gfx906 k.hip", "LLD gfx90a k.hip"});

    space.write("k.hip", space.read("k.hip") + "// A comment.\n");
    CHECK(space.build() == Strings{"HIP gfx906 k.hip", "HIP gfx90a k.hip", "HIP host k.hip"});

    space.write("notes.txt", "");
    space.write("elsewhere/chip.h", "#error\n");
    space.write("kgen.yaml", "# A comment.\n" + space.read("kgen.yaml"));
    CHECK(space.build() == Strings{});

    space.write("kgen.yaml", host_project("gfx906, gfx908, gfx90a"));
    CHECK(without_precompiling(space.build()) ==
          Strings{"BUNDLE k", "FATBIN k.hip", "HIP gfx908 k.hip", "LLD gfx908 k.hip"});

    space.write("kgen.yaml", host_project("gfx908"));
    CHECK(space.build() == Strings{"BUNDLE k", "FATBIN k.hip"});
    CHECK(space.bundle_ids("out/k.o") == Strings{"gfx908"});
    CHECK(space.has_no_work());
  }
}

TEST_CASE("a step that Ninja logged without its new headers runs again") {
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  space.write("v.h", "#define VALUE 1\n");
  space.make("archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: k.c}\n");
  const std::string last_lists = space.read("out/.ninja_deps");
  space.write("k.c", "#include \"v.h\"\n" + c_kernel("k", "VALUE"));
  CHECK(space.build() == Strings{"C gfx90a k.c"});

  space.write("out/.ninja_deps", last_lists);
  space.write("v.h", "#define VALUE 2\n");
  CHECK(space.build() == Strings{"C gfx90a k.c", "LLD gfx90a k.c"});
  CHECK(space.has_no_work());
}

TEST_CASE("a new header that the preprocessor would now find reruns the compile") {
  struct Case {
    std::string settings;
    std::string lines;
    std::string added;
  };
  const std::string plain = "#include <v.h>\n";
  const std::string optional =
      "#if __has_include(NAME)\n#include NAME\n#else\n" + plain + "#endif\n";
  const std::vector<Case> cases{
      {"include_dirs: [first, base]", plain, "p/first/v.h"},
      {"include_dirs: base", "#include \"v.h\"\n", "p/src/v.h"},
      {"include_dirs: [.hidden/first, base]", plain, "p/.hidden/first/v.h"},
      {"include_dirs: [cmake/first, base]", plain, "p/cmake/first/v.h"},
      {"include_dirs: [../outer, base]", plain, "outer/v.h"},
      {"include_dirs: base, flags: [-iquote, $(source_dir)/../outer]", "#include \"v.h\"\n",
       "outer/v.h"},
      {"include_dirs: [first/in, base/in]", "#include <../v.h>\n", "p/first/v.h"},
      {"include_dirs: base", replace_all(optional, "NAME", "<sub/w.h>"), "p/base/sub/w.h"},
      {"include_dirs: base", replace_all(optional, "NAME", "\"../w.h\""), "p/w.h"},
      {"include_dirs: base, defines: NAME=<w.h>", optional, "p/base/w.h"}};
  for (const Case& each : cases) {
    INFO(each.settings, "\n", each.lines);
    const Workspace space;
    for (const char* name : {"p/first/in/.keep", "p/base/in/.keep", "p/.hidden/first/.keep",
                             "p/cmake/CMakeCache.txt", "p/cmake/first/.keep", "outer/.keep"}) {
      space.write(name, "");
    }
    space.write("p/base/v.h", "#define VALUE 1\n");
    space.write("p/src/k.c", each.lines + c_kernel("k", "VALUE"));
    space.write("p/kgen.yaml",
                fmt::format("archs: gfx90a\ntargets:\n  k: {{kind: code_object, sources: src/k.c, "
                            "{}}}\n",
                            each.settings));
    space.generate({"p"});
    space.build();
    const BuildContents first = contents_of(space);
    space.write(each.added, "#define VALUE 2\n");
    space.build();
    CHECK(differences(contents_of(space), first) == Strings{"gfx90a/k.hsaco differs"});
    space.remove(each.added);
    space.build();
    CHECK(differences(contents_of(space), first) == Strings{});
    CHECK(space.has_no_work());
  }
}

TEST_CASE("a header that is only tested for counts when it comes and when it goes") {
  const Workspace space;
  space.write("test.h",
              "#pragma once\n#if __has_include(\"w.h\")\n#define VALUE 2\n#else\n#define VALUE "
              "1\n#endif\n");
  for (const std::string name : {"a", "b"}) {
    space.write(name + ".hip", "#include \"test.h\"\n" + hip_kernel(name, "VALUE"));
  }
  space.write("test.h", space.read("test.h") + padding());
  const Strings steps = space.make(fmt::format(
      "archs: gfx90a\n{}targets:\n  k: {{kind: code_object, sources: '*.hip'}}\n", bare_hip));
  CHECK_HAS(join(starting_with(steps, "PCH"), "\n"), "test.h");
  const BuildContents first = contents_of(space);
  space.write("w.h", "");
  space.build();
  CHECK(contents_of(space) != first);
  space.remove("w.h");
  space.build();
  CHECK(contents_of(space) == first);
}

TEST_CASE("a header that is edited while its compile runs is compiled again") {
  const Workspace space;
  space.write_program("tools/clang", fmt::format(R"(#!/bin/sh
{} "$@" || exit
case "$*" in *k.c*) if [ -e ../next.h ]; then cat ../next.h > ../v.h; rm ../next.h; fi;; esac
)",
                                                 stock().tool("clang")));
  space.write("v.h", "#define NAME before\n");
  space.write("next.h", "#define NAME after\n");
  space.write("k.c", "#include \"v.h\"\n" + c_kernel("NAME"));
  space.write("kgen.yaml", "archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: k.c}\n");
  space.generate({"--tool", "clang=" + space.path("tools/clang")});
  space.build();
  REQUIRE(space.kernels("out/gfx90a/k.hsaco") == Strings{"before"});
  space.build();
  CHECK(space.kernels("out/gfx90a/k.hsaco") == Strings{"after"});
}

}  // namespace kgen::test
