// Precompiled headers are used where they fit, and never change what a source means.
#include <fmt/format.h>

#include "generator/pch/header_tree.h"
#include "rules/base/compression.h"
#include "tests/e2e/shortcuts.h"

namespace kgen::test {
namespace {

// `-nogpuinc` leaves out the toolchain's headers, which these cases do not need.
constexpr std::string_view start =
    "archs: gfx90a\ndefaults: {flags: -nogpuinc, device_libs: false}\ntargets:\n";

void check_equals_plain(const Workspace& space) {
  space.build();
  CHECK(space.has_no_work());
  space.generate({"--plain", "-B", ".plain"});
  space.build({"-C", ".plain"});
  CHECK(space.output_hashes() == space.output_hashes(".plain"));
}

}  // namespace

TEST_CASE("sources share a precompiled header, and one whose first lines change stays right") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace space(toolchain);
    space.write(
        "common.h",
        header("#ifdef SMALL\nconstexpr int size = 1;\n#else\nconstexpr int size = 2;\n#endif"));
    space.write("other.h", header("constexpr int size = 3;"));
    for (const std::string name : {"a", "b"}) {
      space.write(name + ".hip", "#include \"common.h\"\n" + hip_kernel(name, "size"));
    }
    space.make(std::string(start) +
               "  k: {kind: code_object, per_source: true, sources: '*.hip'}\n");
    CHECK(used_by(space, "a.hip") == Strings{"../common.h"});
    check_equals_plain(space);

    for (const std::string first :
         {"#define SMALL\n#include \"common.h\"\n", "#include \"other.h\"\n",
          "#if 0\n#include \"common.h\"\n#endif\nconstexpr int size = 4;\n",
          "// \\\n#include \"common.h\"\nconstexpr int size = 5;\n",
          "/*\n#include \"common.h\"\n*/ constexpr int size = 6;\n"}) {
      CAPTURE(first);
      const std::string before = space.read("out/gfx90a/a.hsaco");
      space.write("a.hip", first + hip_kernel("a", "size"));
      check_equals_plain(space);
      CHECK(space.read("out/gfx90a/a.hsaco") != before);
      CHECK(used_by(space, "a.hip") != Strings{"../common.h"});
    }
  }
}

TEST_CASE("a define splits the sources only from the header that reads it") {
  const Workspace space;
  space.write("shared.h", header("constexpr int base = 10;"));
  space.write("reads.h", header("constexpr int width = WIDTH;"));
  space.write("pastes.h", header("#define GLUE(a, b) a##b\n#if GLUE(DEP, TH) == 2\nconstexpr int "
                                 "depth = 7;\n#else\nconstexpr int depth = 1;\n#endif"));
  space.write("a.hip", "#include \"shared.h\"\n" + hip_kernel("a", "base + WIDTH"));
  space.write("b.hip",
              "#include \"shared.h\"\n#include \"reads.h\"\n" + hip_kernel("b", "base + width"));
  space.write("c.hip",
              "#include \"shared.h\"\n#include \"pastes.h\"\n" + hip_kernel("c", "base + depth"));
  space.make(std::string(start) + R"(
  k$(N):
    kind: code_object
    matrix: {N: [1, 2]}
    sources: [a.hip, b.hip, c.hip]
    defines: [WIDTH=$(N), DEPTH=$(N)]
)");
  CHECK(used_by(space, "a.hip") == Strings{"../shared.h", "../shared.h"});
  CHECK(used_by(space, "c.hip") == Strings{"../shared.h", "../shared.h"});
  check_equals_plain(space);

  // The plan is older than this edit, which makes the shared header read the define.
  space.write(
      "shared.h",
      header("#if WIDTH == 2\nconstexpr int base = 20;\n#else\nconstexpr int base = 10;\n#endif"));
  check_equals_plain(space);
}

TEST_CASE("headers that depend on where and how often they are included keep their meaning") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace space(toolchain);

    const std::map<std::string, std::string> headers{
        {"unguarded",
         "#ifdef SEEN\n#undef VALUE\n#define VALUE 2\n#else\n#define SEEN\n#define VALUE "
         "1\n#endif\n" +
             padding()},
        {"half_guarded",
         "#ifndef G\n#define G\n#define VALUE 1\n#else\n#undef VALUE\n#define VALUE 2\n#endif\n" +
             padding()},
        {"counter",
         header("constexpr int first = __COUNTER__;\n#define VALUE first + __COUNTER__")},
        {"base_file", header("constexpr int size = sizeof __BASE_FILE__;\n#define VALUE size")},
        {"file",
         header(
             "template <class T> constexpr int size(const char* f = __builtin_FILE()) { return "
             "*f ? 1 + size<T>(f + 1) : 0; }\n"
             "template <class T> constexpr int late() { return size<T>(); }\n"
             "constexpr int early = sizeof __FILE__;\n#define VALUE early * 1000 + late<int>()")},
        {"cycle", "#ifndef OUTER\n#define OUTER\n#include \"inner.h\"\n#define LATE\n#endif\n"}};
    space.write(
        "inner.h",
        header(
            "#include \"cycle.h\"\n#ifdef LATE\n#define VALUE 2\n#else\n#define VALUE 1\n#endif"));
    for (const auto& [name, text] : headers) {
      space.write(name + ".h", text);
      for (const std::string copy : {"1", "2", "3"}) {
        space.write(name + copy + ".hip",
                    "#include \"" + name + ".h\"\n" + hip_kernel("k", "VALUE"));
      }
    }
    for (const std::string folder : {"x", "y"}) {
      space.write(folder + "/same.h", header("#define VALUE '" + folder + "'"));
      for (const std::string copy : {"1", "2", "3"}) {
        space.write(fmt::format("{0}/{0}{1}.hip", folder, copy),
                    "#include \"same.h\"\n" + hip_kernel("k", "VALUE"));
      }
    }
    space.make(std::string(start) +
               "  k: {kind: code_object, per_source: true, sources: '**/*.hip'}\n");
    CHECK(used_by(space, "counter1.hip") == Strings{"../counter.h"});
    CHECK(used_by(space, "file1.hip") == Strings{"../file.h"});
    CHECK(used_by(space, "y/y1.hip") == Strings{"../y/same.h"});
    check_equals_plain(space);
  }
}

TEST_CASE("an include folder that shadows a precompiled header's include is heeded") {
  const Workspace space;
  space.write("own/limits.h", "#pragma once\n#define CHAR_BIT 9\n");
  space.write("h.h", header("#include <limits.h>"));
  space.write("empty/unrelated.h", "");
  space.write("k.hip", "#include \"h.h\"\n" + hip_kernel("k", "CHAR_BIT"));
  space.write("other.hip", "#include \"h.h\"\n" + hip_kernel("other"));
  space.make(
      std::string(start) +
      "  a: {kind: code_object, sources: '*.hip'}\n  b: {kind: code_object, sources: '*.hip', "
      "include_dirs: empty}\n");
  CHECK(used_by(space, "k.hip") == Strings{"../h.h", "../h.h"});
  space.rename("own/limits.h", "empty/limits.h");
  check_equals_plain(space);
  CHECK(space.section("out/gfx90a/a.hsaco", ".text") !=
        space.section("out/gfx90a/b.hsaco", ".text"));
}

TEST_CASE("sources that list the standard headers in another order share a precompiled header") {
  const Workspace space(current());
  const Strings headers{"#include <vector>\n", "#include <hip/hip_runtime.h>\n",
                        "#include <iostream>\n"};
  for (size_t first = 0; first < 2; ++first) {
    space.write(
        "k" + std::to_string(first) + ".hip",
        headers[first] + headers[first + 1] + headers[(first + 2) % 3] +
            "__global__ void k(float* x) { *x = sqrtf(*x); }\n"
            "void run(std::vector<float*> x) { k<<<1, 1>>>(x.at(0)); std::cout << x.size(); }\n");
  }
  const Strings steps = space.make(
      "archs: gfx90a\ntargets:\n  k: {kind: host_object, per_source: true, sources: '*.hip'}\n");
  CHECK(starting_with(steps, "PCH").size() == 2);
  CHECK(used_by(space, "k0.hip") == Strings{"<vector>", "<vector>"});
  CHECK(used_by(space, "k1.hip") == Strings{"<vector>", "<vector>"});
  check_equals_plain(space);
}

TEST_CASE(
    "a header that turns off assert after <cassert> does so no earlier with a precompiled one") {
  const Workspace space;
  space.write("quiet.h", header("#define NDEBUG"));
  space.write("k.hip",
              "#include <assert.h>\n#include \"quiet.h\"\n#define TEXT(x) #x\n#define SIZE(x) "
              "sizeof TEXT(x)\n" +
                  hip_kernel("k", "SIZE(assert(0))"));
  space.write("other.hip", space.read("k.hip"));
  space.make(std::string(start) + "  k: {kind: code_object, per_source: true, sources: '*.hip'}\n");
  check_equals_plain(space);
}

TEST_CASE("a header's definitions keep their order, in host code and in bitcode") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace space(toolchain);
    space.write("moves.h",
                header("int next();\nnamespace n { int first = next(); }\nint second = next();"));
    space.write("stays.h", header("int next();\nint first = next();\nint second = next();"));
    for (const std::string name : {"moves", "stays"}) {
      space.write(name + ".hip", "#include \"" + name + ".h\"\n");
      space.write(name + "_too.hip", space.read(name + ".hip"));
    }
    space.write("k.hip", "#include <hip/hip_runtime.h>\n" + hip_kernel("k"));
    space.write("assembly.hip",
                space.read("k.hip") + "__global__ void a() { asm(\"s_nop 0\"); }\n");
    space.make(R"(archs: gfx90a
targets:
  host: {kind: host_object, per_source: true, sources: [moves*.hip, stays*.hip], flags: -nogpuinc}
  library: {kind: bitcode, per_source: true, sources: [k.hip, assembly.hip]}
)");
    CHECK(used_by(space, "moves.hip") == Strings{"../moves.h", "none"});
    CHECK(used_by(space, "stays.hip") == Strings{"../stays.h", "../stays.h"});
    CHECK(used_by(space, "k.hip") == Strings{"<hip/hip_runtime.h>"});
    CHECK(used_by(space, "assembly.hip") == Strings{"none"});
    check_equals_plain(space);
  }
}

TEST_CASE(
    "an error in a precompiled header reads as without one, and its fix brings the header back") {
  const Workspace space;
  space.write("common.h", header("constexpr int size = 1;"));
  space.write("k.hip", "#include \"common.h\"\n" + hip_kernel("k", "size"));
  space.write("other.hip", space.read("k.hip"));
  space.make(std::string(start) + "  k: {kind: code_object, per_source: true, sources: '*.hip'}\n");

  space.write("common.h", header("constexpr int size = oops;"));
  const ProcessResult result = space.try_build({"gfx90a/k.hsaco"});
  CHECK_FALSE(result.ok());
  CHECK_HAS(result.output, "In file included from ../k.hip:1:\n../common.h:2:22: error:");

  space.write("common.h", header("#warning look here\nconstexpr int size = 2;"));
  const std::string output = space.try_build().output;
  CHECK_HAS(output, "In file included from ../k.hip:1:\n../common.h:2:2: warning: look here");
  CHECK_LACKS(output, "prefix.h");
  CHECK(used_by(space, "k.hip") == Strings{"none"});
  space.write("common.h", header("constexpr int size = 2;"));
  space.build();
  CHECK(used_by(space, "k.hip") == Strings{"../common.h"});

  // A damaged file costs time, and nothing else.
  for (const std::string& file : split(space.must({"find", "out", "-name", "*.pch"}), "\n")) {
    const FileTime modified = status_of(space.path(file)).value().modified;
    space.write(file, "damaged");
    set_modified(space.path(file), modified);
  }
  space.write("k.hip", "#include \"common.h\"\n" + hip_kernel("k", "size + 1"));
  check_equals_plain(space);
}

TEST_CASE("the number of precompiled headers has a bound") {
  const Workspace space;
  for (int index = 0; index < 150; ++index) {
    const std::string name = "h" + std::to_string(index / 3) + ".h";
    space.write(name, header(padding(static_cast<size_t>(index / 3) * 50)));
    space.write("k" + std::to_string(index) + ".hip", "#include \"" + name + "\"\n");
  }
  const auto count = [&](const std::string& settings) {
    space.write("kgen.yaml", std::string(start) + "  k: {kind: code_object, sources: '*.hip'" +
                                 settings + "}\n");
    space.generate();
    return starting_with(split(space.must({"ninja", "-C", "out", "-t", "targets", "all"}), "\n"),
                         ".kgen/pch/")
        .size();
  };
  const size_t headers = count("");
  CHECK(headers > 0);
  CHECK(headers <= most_precompiled_headers);
  CHECK(count(", debug: true") == 0);
}

TEST_CASE("a header that one source uses is precompiled once that source is edited") {
  const Workspace space;
  const auto edit = [&](const std::string& value) {
    space.write("k.hip", "#include \"own.h\"\n" + hip_kernel("k", "size + " + value));
  };

  space.write("own.h", header("constexpr int size = 1;" + padding()));
  edit("1");
  space.make(std::string(start) + "  k: {kind: code_object, sources: k.hip}\n");
  CHECK(used_by(space, "k.hip") == Strings{"none"});
  edit("2");
  check_equals_plain(space);
  CHECK(used_by(space, "k.hip") == Strings{"../own.h"});
  edit("3");
  CHECK(starting_with(space.build(), "PCH").empty());

  space.write("own.h", header("constexpr int size = 2;" + padding()));
  check_equals_plain(space);
  CHECK(used_by(space, "k.hip") == Strings{"none"});
}

TEST_CASE("a leading define is precompiled with the header that reads it, or passed over") {
  const Workspace space;
  space.write(
      "h.h",
      header("#ifdef WIDE\nconstexpr int size = WIDE;\n#else\nconstexpr int size = 1;\n#endif"));
  for (const std::string name : {"a", "b"}) {
    space.write(name + "_read.hip", "#define WIDE 8\n#include \"h.h\"\n" + hip_kernel("k", "size"));
    space.write(name + "_own.hip",
                "#define OWN '" + name + "'\n#include \"h.h\"\n" + hip_kernel("k", "size + OWN"));
  }
  space.make(std::string(start) + "  k: {kind: code_object, per_source: true, sources: '*.hip'}\n");
  CHECK(used_by(space, "a_read.hip") == Strings{"../h.h"});
  CHECK(used_by(space, "a_own.hip") == Strings{"../h.h"});
  check_equals_plain(space);
  space.write("a_read.hip", "#define WIDE 9\n#include \"h.h\"\n" + hip_kernel("k", "size"));
  check_equals_plain(space);
}

TEST_CASE("a macro or a header that changes the toolchain's headers is heeded") {
  const Workspace space(current());
  const std::string tail =
      "#include <hip/hip_runtime.h>\n" + hip_kernel("k", "sizeof(hipDeviceProp_t) + VALUE");
  space.write("inc/first.h",
              "#ifndef FIRST_H\n#define FIRST_H\n#include <hip/hip_runtime.h>\n#endif\n");
  space.write("a.hip", "#define VALUE 1\n" + tail);
  space.write("b.hip", "#define VALUE 2\n#include \"first.h\"\n" + tail);
  space.write("c.hip", "#define VALUE 3\n#define luidDeviceNodeMask mask[99]\n" + tail);
  space.write("d.hip", "#define VALUE 4\n#include <valarray>\n" + tail);
  space.make(
      "archs: gfx90a\ntargets:\n  k: {kind: code_object, per_source: true, sources: '*.hip', "
      "include_dirs: inc}\n");
  for (const std::string source : {"a.hip", "b.hip", "d.hip"}) {
    CHECK(used_by(space, source) == Strings{"<hip/hip_runtime.h>"});
  }
  CHECK(used_by(space, "c.hip") == Strings{"none"});
  check_equals_plain(space);

  // Only <valarray> includes it, so the precompiled header stays as it is.
  const std::string before = space.read("out/gfx90a/d.hsaco");
  space.write("inc/bits/valarray_array.h",
              "#define luidDeviceNodeMask mask[99]\n#include_next <bits/valarray_array.h>\n");
  check_equals_plain(space);
  CHECK(space.read("out/gfx90a/d.hsaco") != before);
}

TEST_CASE("sources that open alike are preprocessed once between them, and others each") {
  const Workspace space;
  const Folder tools;
  const std::string log = tools.path("preprocessed");
  tools.write_program("clang", fmt::format(R"(#!/bin/sh
case "$*" in *../*.hip*-dD*) for word; do echo "$word"; done | grep '^[.][.]/.*hip$' >> {};; esac
exec {} "$@"
)",
                                           log, stock().tool("clang")));
  const auto preprocessed = [&] {
    remove_file(log);
    space.build({"-j1"});
    return split(try_read_file(log).value_or(""), "\n");
  };
  space.write("common.h",
              header("#ifndef SIZE\n#define SIZE 1\n#endif\nconstexpr int size = SIZE;"));
  for (const std::string name : {"a", "b", "c", "d"}) {
    space.write(name + ".h", "#pragma once\n#include \"common.h\"\nconstexpr int own = 1;\n");
    space.write(name + ".hip", "#include \"" + name + ".h\"\n" + hip_kernel(name, "size + own"));
  }
  space.write("kgen.yaml", std::string(start) +
                               "  k: {kind: code_object, per_source: true, sources: '*.hip'}\n");
  space.generate({"--tool", "clang=" + tools.path("clang")});
  CHECK(preprocessed().size() == 1);
  CHECK(used_by(space, "d.hip") == Strings{"../common.h"});
  space.write("a.hip", "#include \"a.h\"\n" + hip_kernel("a", "size * 7"));
  CHECK(preprocessed().empty());

  // Each differs from the known opening only within the header on the way.
  space.write("sub/common.h", "#pragma once\nconstexpr int size = 9;\n");
  for (const std::string first : {"#define SIZE 2\n#include \"common.h\"\n",
                                  "#ifndef SIZE\n#define SIZE 3\n#include \"common.h\"\n#endif\n",
                                  "#ifdef ABSENT\n#include \"common.h\"\n#else\n#define SIZE "
                                  "4\n#include \"common.h\"\n#endif\n",
                                  "#include \"sub/common.h\"\n"}) {
    CAPTURE(first);
    const std::string before = space.read("out/gfx90a/a.hsaco");
    space.write("a.h", first);
    check_equals_plain(space);
    CHECK(space.read("out/gfx90a/a.hsaco") != before);
  }
}

TEST_CASE("a header that is reached by many spellings is followed once") {
  const Workspace space;
  // There are 2^20 ways to the last.
  for (int level = 0; level < 20; ++level) {
    space.write(
        fmt::format("a/h{}.h", level),
        fmt::format("#pragma once\n#include \"../a/h{0}.h\"\n#include \"./h{0}.h\"\n", level + 1));
  }
  space.write("a/h20.h", header("constexpr int size = 1;"));
  for (const std::string name : {"a", "b", "c"})
    space.write(name + ".hip", "#include \"a/h0.h\"\n" + hip_kernel(name, "size"));
  space.make(std::string(start) + "  k: {kind: code_object, per_source: true, sources: '*.hip'}\n");
  CHECK(used_by(space, "c.hip") == Strings{"../a/h0.h"});
  CHECK(space.read("out/build.ninja").size() < 20'000);
}

TEST_CASE("a header behind a condition that the flags meet is precompiled") {
  const Workspace space;
  space.write("amd.h", header("constexpr int size = 1;"));
  space.write("choose.h",
              "#ifdef AMD\n#include \"amd.h\"\n#else\nconstexpr int size = 2;\n#endif\n");
  for (const std::string name : {"a", "b", "c"})
    space.write(name + ".hip", "#include \"choose.h\"\n" + hip_kernel(name, "size"));
  space.make(std::string(start) +
             "  k: {kind: code_object, per_source: true, sources: '*.hip', defines: AMD}\n");
  CHECK(used_by(space, "c.hip") == Strings{"../amd.h"});
  const std::string before = space.read("out/gfx90a/c.hsaco");
  space.write("c.hip", "#undef AMD\n" + space.read("c.hip"));
  check_equals_plain(space);
  CHECK(space.read("out/gfx90a/c.hsaco") != before);
}

TEST_CASE("the files between steps are compressed, unless the build is plain") {
  const Workspace space(current());
  space.write("k.hip", "#include <hip/hip_runtime.h>\n" + hip_kernel("k") + padding());
  space.make("archs: gfx90a\ntargets:\n  k: {kind: host_object, sources: k.hip}\n");
  check_equals_plain(space);
  const auto files = [&](const std::string& build, const std::string& pattern) {
    return split(space.must({"find", build + "/.kgen/obj", "-type", "f", "-name", pattern}), "\n");
  };
  CHECK(files(".plain", "*.zst").empty());
  // Both passes have bitcode and an object, and there is a bundle. Only the code object is whole.
  const Strings packed = files("out", "*.zst");
  CHECK(packed.size() == 5);
  CHECK(files("out", "*").size() == 6);
  for (const std::string& file : packed)
    CHECK(space.read(file).size() < expanded(space.read(file)).size());
  CHECK_HAS(space.must({kgen_program(), "show", "asm", "k.hip", "--arch", "host", "-B", "out"}),
            "__device_stub__k");
}

TEST_CASE("a debug build precompiles HIP's headers, whatever its history") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace space(toolchain);
    space.write("k.hip", "int launch();\n");
    space.make(
        "archs: gfx90a\ntargets:\n  k: {kind: host_object, sources: k.hip, debug: true, optimize: "
        "0}\n");
    CHECK(used_by(space, "k.hip") == Strings{"", ""});

    space.write("k.hip",
                "#include <hip/hip_runtime.h>\n__global__ void k(float* x) { *x = sqrtf(*x); }\n"
                "int launch(float* data) {\n  k<<<1, 1>>>(data);\n  return 0;\n}\n");
    space.build();
    CHECK(used_by(space, "k.hip") == Strings(2, "<hip/hip_runtime.h>"));
    check_verifies(space);
    space.generate({"-B", ".clean"});
    space.build({"-C", ".clean"});
    CHECK(space.output_hashes() == space.output_hashes(".clean"));
    CHECK_HAS(space.must({"llvm-dwarfdump-19", "--verify", "out/k.o"}), "No errors.");
    const std::string seen = space.must({"gdb", "-batch", "-ex", "info scope launch", "-ex",
                                         "list launch", "-cd", space.path("."), "out/k.o"});
    CHECK_HAS(seen, "Symbol data is");
    CHECK_HAS(seen, "k<<<1, 1>>>(data);");
  }
}

TEST_CASE("an edit that changes no code stops before both back ends, despite inline assembly") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace space(toolchain);
    const auto edit = [&](const std::string& first, const std::string& instruction) {
      space.write("h.h", header(first));
      space.write(
          "k.hip",
          "#include \"h.h\"\nint host() { return 1; }\n__attribute__((device, used)) void k() { "
          "asm volatile(\"" +
              instruction + "\"); }\n");
    };
    edit("", "s_nop 1");
    CHECK(
        starting_with(space.make(std::string(start) + "  k: {kind: host_object, sources: k.hip}\n"),
                      "CODEGEN")
            .size() == 2);
    edit("inline int unused() { return 2; }", "s_nop 1");
    CHECK(starting_with(space.build(), "CODEGEN").empty());
    edit("inline int unused() { return 2; }", "s_nop 2");
    CHECK(starting_with(space.build(), "CODEGEN").size() == 1);
    check_equals_plain(space);
  }
}

}  // namespace kgen::test
