// Headers whose meaning a precompiled file would change, and messages that a shortcut would lose.
#include <fmt/format.h>

#include "tests/e2e/build_contents.h"
#include "tests/e2e/shortcuts.h"

namespace kgen::test {
namespace {

struct Case {
  std::string name;
  std::string header;
  std::string source;
  // For a case that must not build.
  std::string error;
  std::string flags;
};

constexpr std::string_view prelude = R"(
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __constant__ __attribute__((constant))
#define BOTH __host__ __device__
)";

// Three sources of each case open with its header, in a folder and a target of its own.
void write_cases(const Workspace& space, const std::vector<Case>& cases) {
  std::string yaml = std::string("archs: gfx90a\n") + bare_hip + "targets:\n";
  for (const Case& one : cases) {
    space.write(one.name + "/h.h", header(std::string(prelude) + launch_declarations + one.header));
    for (const char* copy : {"1", "2", "3"}) {
      space.write(fmt::format("{0}/{0}{1}.hip", one.name, copy),
                  "#include \"h.h\"\n" + one.source + "\n");
    }
    yaml += fmt::format(
        "  {0}: {{kind: host_object, per_source: true, sources: '{0}/*.hip', flags: [{1}]}}\n",
        one.name, one.flags);
  }
  space.write("kgen.yaml", yaml);
  space.generate();
}

TEST_CASE("state that a header leaves open reaches the source") {
  const std::string kernel = "__global__ void k(int* x) { *x = VALUE; }";
  const std::vector<Case> cases{
      {"harmless",
       "#define VALUE twice(Box(2).get())\nstruct Box { BOTH Box(int v) : v(v) {}\n"
       "BOTH int get() const { return v; } int v; };\n"
       "namespace { template <class T> constexpr T twice(T x) { return 2 * x; } }",
       kernel},
      {"uploaded",
       "static __constant__ int table[4];\ninline void* place() { return table; }\n"
       "#define VALUE table[*x]",
       kernel + "\nvoid* go() { return place(); }"},
      {"registered",
       "inline __constant__ int table[4];\ninline void* place() { return table; }\n"
       "#define VALUE table[*x]",
       kernel + "\nvoid* go() { return place(); }", "", "-std=c++17"},
      {"push_macro",
       "#define VALUE 1\n#pragma push_macro(\"VALUE\")\n#undef VALUE\n#define VALUE 2",
       "#pragma pop_macro(\"VALUE\")\n" + kernel},
      {"eval_method", "#pragma clang fp eval_method(double)",
       "__global__ void k(float* x) { x[0] = x[1] * x[2] + x[3]; }"},
      {"visibility", "#pragma GCC visibility push(hidden)", "int mine = 3;"},
      {"section", "#pragma clang section data=\"special\"", "int mine = 3;"},
      {"extname", "#pragma redefine_extname mine mine_v2",
       "extern \"C\" int mine();\nint g() { return mine(); }"},
      {"base_file",
       "#define VALUE size\nconstexpr int size = sizeof __BASE_FILE__ + __INCLUDE_LEVEL__;",
       kernel}};
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace space(toolchain);
    write_cases(space, cases);
    check_verifies(space);
    CHECK(used_by(space, "harmless/harmless1.hip") ==
          Strings{"../harmless/h.h", "../harmless/h.h"});
    CHECK(used_by(space, "visibility/visibility1.hip").back() == "none");
    CHECK_HAS(registered_by(space, {"out/uploaded1.o"}), "1 variable");
    CHECK_HAS(registered_by(space, {"out/registered1.o"}), "1 variable");
    CHECK_HAS(space.must({kgen_program(), "describe", "section", "-B", "out"}),
              "none for 6: '../section/h.h' has '#pragma clang section");
  }
}

TEST_CASE("every error is that of the plain command") {
  const std::string calls = "__global__ void k(int* x) { *x = f(); }";
  const std::string loop =
      "__global__ void k(float* x, int n) {\n#pragma clang loop unroll(full)\n"
      "for (int i = 0; i < n; i++) { x[i] *= 2; __builtin_amdgcn_s_barrier(); } }";
  const std::vector<Case> cases{
      {"host_call", "inline int h() { return 1; }\ninline BOTH int f() { return false ? h() : 1; }",
       calls, "reference to __host__ function"},
      {"device_call",
       "inline __device__ int d() { return 1; }\ninline BOTH int f() { return d(); }",
       "int g() { return f(); }", "reference to __device__ function"},
      {"member", "inline int h() { return 1; }\nstruct S { BOTH S() { h(); } };",
       "__global__ void k() { S s; }", "reference to __host__ function"},
      {"thrown", "constexpr int g(int x) { return x ? x : throw 1; }\n#define f() g(1)", calls,
       "cannot use 'throw'"},
      {"lambda", "inline int h() { return 1; }\ninline auto make() { return [] { return h(); }; }",
       "__global__ void k(decltype(make()) f, int* x) { *x = f(); }",
       "reference to __host__ function"},
      {"field", "class A { int unused; public: int f() { return 1; } };", "", "private field",
       "-Wall, -Werror"},
      {"late_field", "class A { int unused; public: int f(); };", "int A::f() { return 1; }",
       "private field", "-Wall, -Werror"},
      {"pushed",
       "#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wunused-variable\"",
       "#pragma GCC diagnostic pop\n__global__ void k() { int v; }", "unused variable",
       "-Werror=unused-variable"},
      {"unrolled", "", "#pragma clang diagnostic error \"-Wpass-failed\"\n" + loop,
       "unrolled1.hip:3:17: error: loop not unrolled"},
      {"raised", "", "#pragma clang diagnostic error \"-Wpass-failed\"\n" + loop,
       "raised1.hip:3:17: error: loop not unrolled", "-Wno-pass-failed"}};
  for (const TestToolchain& toolchain : both_toolchains()) {
    const Workspace space(toolchain);
    write_cases(space, cases);
    for (const Case& one : cases) {
      CAPTURE(toolchain.name);
      CAPTURE(one.name);
      const ProcessResult result = space.try_build({"-j1", one.name + "1.o"});
      CHECK_FALSE(result.ok());
      CHECK_HAS(result.output, one.error);
      CHECK_LACKS(result.output, "prefix.h");
    }
  }
}

TEST_CASE("a source that opens like an earlier one still gets its own errors") {
  const std::string flags = "-Wall, -Werror";
  const std::vector<Case> cases{
      {"field", "class A { int unused; public: int f(); };", "int A::f() { return 1; }",
       "private field", flags},
      {"pointer", "struct A { int f(); private: void (*unused)(); };\nusing B = A;",
       "int B::f() { return 1; }", "private field", flags},
      {"macro", "class A { int unused{0}; friend int f(); };\n#define F int f()", "F { return 1; }",
       "private field", flags},
      {"quiet", "#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wall\"",
       "#pragma GCC diagnostic pop\n__global__ void k() { int v; }", "unused variable", flags}};
  const Workspace space(current());
  write_cases(space, cases);
  for (const Case& one : cases) {
    CAPTURE(one.name);
    const std::string first = fmt::format("{0}/{0}1.hip", one.name);
    space.write(first, "#include \"h.h\"\n");
    space.build({one.name + "1.o"});
    CHECK(used_by(space, first) == Strings(2, "../" + one.name + "/h.h"));
    const ProcessResult result = space.try_build({"-j1", one.name + "2.o"});
    CHECK_FALSE(result.ok());
    CHECK_HAS(result.output, one.error);
  }
}

TEST_CASE("a default argument's temporary ends with its call, whichever header instantiates it") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace space(toolchain);
    space.write("upper.h", header(std::string(prelude) + R"(
template <class T> struct Mark { BOTH Mark() {} BOTH ~Mark() { __builtin_trap(); } };
template <class T> struct Box { BOTH static int get(const Mark<T>& = Mark<T>()) { return 1; } };
static_assert(sizeof(Box<int>) == 1);)"));
    space.write("lower.h",
                header("#include \"upper.h\"\ninline BOTH int f() { return Box<int>::get(); }\n"
                       "using Unevaluated = decltype(Box<int>::get());" +
                       padding(5000)));
    for (const std::string copy : {"1", "2", "3", "4", "5"}) {
      space.write("upper" + copy + ".hip", "#include \"upper.h\"\n");
      space.write(
          "lower" + copy + ".hip",
          "#include \"lower.h\"\n__attribute__((host, device, used)) void g(volatile int* x) {\n"
          "  int one = Box<int>::get();\n  *x = one;\n}\n");
    }
    space.make(std::string("archs: gfx90a\n") + bare_hip +
               "targets:\n  k: {kind: host_object, per_source: true, sources: '*.hip'}\n");
    CHECK(used_by(space, "upper1.hip") == Strings(2, "../upper.h"));
    CHECK(used_by(space, "lower1.hip") == Strings(2, "../lower.h"));
    check_verifies(space);
  }
}

TEST_CASE("host code that builds a string keeps its instructions behind the standard headers") {
  const Workspace space(current());
  for (const std::string copy : {"1", "2", "3"}) {
    space.write("k" + copy + ".hip",
                "#include <filesystem>\n#include <random>\nchar* find(const char*);\n"
                "int f(const char* x) { static const std::string name = \"name\";\n"
                "  return *find(name.c_str()) + std::string(x).substr(2).size(); }\n");
    space.write("bare" + copy + ".hip", "int g();\n");
  }
  space.make(
      "archs: gfx90a\ntargets:\n  k: {kind: host_object, per_source: true, sources: '*.hip', std: "
      "c++17}\n");
  CHECK(has(used_by(space, "k1.hip"), "<random>"));
  check_verifies(space);
}

TEST_CASE("a warning of the back end has its source line, once, and follows a later pragma") {
  const Workspace space(current());
  const auto write = [&](const std::string& first_line) {
    space.write("k.hip", first_line + R"(
extern "C" __attribute__((global)) void k(float* x, int n) { int unused;
#pragma clang loop unroll(full)
  for (int i = 0; i < n; i++) { x[i] *= 2; __builtin_amdgcn_s_barrier(); }
})" + std::string(20'000, '\n'));
  };
  write("");
  space.write("kgen.yaml",
              std::string("archs: gfx90a\n") + bare_hip +
                  "targets:\n  k: {kind: code_object, sources: k.hip, flags: -Wall}\n");
  space.generate();
  const std::string output = space.try_build().output;
  CHECK_HAS(output, "CODEGEN");
  CHECK_HAS(output, "k.hip:2:41: warning: loop not unrolled");
  CHECK(output.find("unused variable") == output.rfind("unused variable"));
  write("#pragma clang diagnostic error \"-Wpass-failed\"");
  CHECK_HAS(space.try_build().output, "k.hip:2:41: error: loop not unrolled");
  write("#pragma clang diagnostic ignored \"-Wpass-failed\"");
  const ProcessResult quiet = space.try_build();
  CHECK(quiet.ok());
  CHECK_LACKS(quiet.output, "not unrolled");
}

TEST_CASE("the deferred error of a toolchain's function is not left to the linker") {
  const Workspace space(current());
  space.write(
      "k.hip",
      "#include <hip/hip_runtime.h>\n#include <string_view>\n"
      "__global__ void k(char* x, int n) { *x = std::string_view(\"ab\").substr(n)[0]; }\n");
  space.write("kgen.yaml", "archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: k.hip}\n");
  space.generate();
  const ProcessResult result = space.try_build();
  CHECK_FALSE(result.ok());
  CHECK_HAS(result.output, "error: reference to __host__ function");
}

TEST_CASE("the header is the one that clang finds, and means the same behind -isystem") {
  const Workspace space(current());
  for (const std::string folder : {"a", "b"}) {
    space.write(folder + "/cfg.h",
                "#ifndef CFG\n#define CFG\n#define N '" + folder + "'" + padding() + "#endif\n");
  }
  space.write("third/lib/late.h", header(R"(namespace lib {
struct Tag {};
template <class T> __attribute__((device)) int weight(T) { return 1; }
template <class T> __attribute__((device)) int use(T t) { return weight(t); }
inline __attribute__((device)) int entry() { return use(Tag{}); }
})"));
  space.write("third/lib/checks.h", header("#undef assert\n#define assert(x) 7"));
  space.write("third/lib/level.h",
              header("constexpr int level = __INCLUDE_LEVEL__ + sizeof __BASE_FILE__;"));
  for (const std::string copy : {"1", "2", "3"}) {
    space.write("found" + copy + ".hip", "#include \"cfg.h\"\n" + hip_kernel("k", "N"));
    space.write("late" + copy + ".hip",
                "#include <lib/late.h>\n"
                "namespace lib { inline __attribute__((device)) int weight(Tag) { return 2; } }\n" +
                    hip_kernel("k", "lib::entry()"));
    space.write("checks" + copy + ".hip",
                "#include <assert.h>\n#include <lib/checks.h>\n" + hip_kernel("k", "assert(0)"));
    space.write("level" + copy + ".hip", "#include <lib/level.h>\n" + hip_kernel("k", "level"));
  }
  space.make(std::string("archs: gfx90a\n") + bare_hip + R"(targets:
  demoted: {kind: code_object, per_source: true, sources: found*.hip, include_dirs: [a, b],
            flags: [-isystem, a], output: demoted/$(stem).co}
  spelled: {kind: code_object, per_source: true, sources: found*.hip,
            flags: [--include-directory=$(source_dir)/a, -Ib], output: spelled/$(stem).co}
  library: {kind: code_object, per_source: true, sources: [late*.hip, checks*.hip, level*.hip],
            flags: [-isystem, third]}
)");
  check_verifies(space);
  CHECK(space.section("out/demoted/found1.co", ".text") !=
        space.section("out/spelled/found1.co", ".text"));
  CHECK(used_by(space, "late1.hip") == Strings{"<lib/late.h>"});
}

}  // namespace
}  // namespace kgen::test
