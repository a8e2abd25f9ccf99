// The toolchain's headers count like the project's: for the check, for a cache and for a join.
#include <fmt/format.h>

#include "tests/e2e/compiler_cache.h"
#include "tests/e2e/toolchain_trees.h"

namespace kgen::test {
namespace {

// An SDK in `rocm-1`, used through the link `rocm`, as ROCm installs itself.
struct Sdk : SdkTree {
  Sdk() {
    add_configurable_llvm("rocm-1/llvm", 19);
    add_libraries("rocm-1/amdgcn/bitcode", old_libraries());
    add_hip("rocm-1", 5);
    header("lib/other.h", "");
    link("rocm", "rocm-1");
  }

  void header(const std::string& name, std::string_view text) const {
    write("rocm-1/include/" + name, text);
  }

  TestToolchain toolchain{.options = {"--rocm-path=" + path("rocm")},
                          .llvm_root = stock().llvm_root};
};

// The kernel is `with` once a header has defined FOUND.
void write_source(const Workspace& space, const std::string& start) {
  space.write("p/k.hip", fmt::format("{}\n#ifdef FOUND\n{}#else\n{}#endif\n", start,
                                     hip_kernel("with"), hip_kernel("without")));
}

void write_project(const Workspace& space, const std::string& settings = "") {
  space.write(
      "p/kgen.yaml",
      fmt::format("{}archs: gfx90a\ntargets:\n  k: {{kind: code_object, sources: k.hip, {}}}\n",
                  bare_hip, settings));
}

std::string kernel_after_build(const Workspace& space) {
  space.build();
  return space.kernels("out/gfx90a/k.hsaco").at(0);
}

constexpr const char* pasted_test =
    "#define TEXT(name) #name\n#define QUOTE(name) TEXT(name)\n"
    "#define NAME(a, b) QUOTE(lib/a##b.h)\n"
    "#if __has_include(NAME(ex, tra))\n#define FOUND\n#endif\n";

TEST_CASE("a header whose name macros make up is noticed wherever it arrives") {
  const Sdk sdk;
  sdk.header("lib/asks.h", pasted_test);
  sdk.header("lib/has.h", "#define HAS(name) __has_include(name)\n");
  const CompilerCache cache(true);
  const Workspace space(sdk.toolchain);
  write_project(space, "include_dirs: inc");
  space.write("p/inc/lib/other.h", "");
  const Strings starts{
      pasted_test, "#include <lib/asks.h>",
      "#include <lib/has.h>\n#define part extra\n#if HAS(<lib/part.h>)\n#define FOUND\n#endif"};
  for (const std::string& start : starts) {
    CAPTURE(start);
    write_source(space, start);
    Strings arguments = start == starts[1] ? cache.option() : Strings();
    arguments.emplace_back("p");
    space.generate(arguments);
    for (const std::string& header :
         {sdk.path("rocm-1/include/lib/extra.h"), space.path("p/inc/lib/extra.h")}) {
      CHECK(kernel_after_build(space) == "without");
      write_file(header, "");
      CHECK(kernel_after_build(space) == "with");
      remove_file(header);
    }
  }
}

TEST_CASE("where every name is written out, an unrelated header costs no compile and no hit") {
  const Sdk sdk;
  sdk.header("lib/has.h", "#define HAS(name) __has_include(name)\n");
  const CompilerCache cache(true);
  const Workspace space(sdk.toolchain);
  write_project(space);
  write_source(space, "#include <lib/has.h>\n#if HAS(<lib/extra.h>)\n#define FOUND\n#endif");
  space.generate({"p", "--launcher", "ccache"});
  space.build();
  sdk.header("lib/unrelated.h", "");
  space.write("p/unrelated.h", "");
  CHECK(space.build() == Strings{});
  space.remove("out");
  space.generate({"p", "--launcher", "ccache"});
  CHECK(starting_with(space.build(), "HIP").empty());
  sdk.header("lib/extra.h", "");
  CHECK(kernel_after_build(space) == "with");
}

TEST_CASE("a compile that ccache runs itself follows a new header of the toolchain") {
  const Sdk sdk;
  sdk.header("lib/beside.h", "#include \"stdbool.h\"\n");
  const CompilerCache cache(true);
  const Workspace space(sdk.toolchain);
  write_project(space, "debug: true");
  write_source(space,
               "#include <stddef.h>\n#include <lib/beside.h>\n#if "
               "__has_include(<lib/extra.h>)\n#define FOUND\n#endif");
  space.generate({"p", "--launcher", "ccache"});
  for (const std::string name : {"stddef.h", "lib/stdbool.h", "lib/extra.h"}) {
    CAPTURE(name);
    CHECK(kernel_after_build(space) == "without");
    sdk.header(name, "#define FOUND\n");
    CHECK(kernel_after_build(space) == "with");
    sdk.remove("rocm-1/include/" + name);
  }
}

TEST_CASE("an ordinary compile that ccache runs itself hits with one call") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    const CompilerCache cache(true);
    const Workspace space(toolchain);
    space.write_program("launcher", "#!/bin/sh\necho called >> ../calls\nexec ccache \"$@\"\n");
    space.write("error.h", "");
    space.write("k.hip",
                "#include <hip/hip_runtime.h>\n#include <vector>\n#include \"error.h\"\n#include "
                "\"stdio.h\"\n" +
                    hip_kernel("k"));
    space.make("archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: k.hip}\n",
               {"--launcher", space.path("launcher")});
    space.build({"-t", "clean"});
    space.remove("calls");
    cache.forget_counts();
    space.build();
    CHECK(space.read("calls") == "called\n");
    CHECK(cache.hits() == 1);
  }
}

TEST_CASE("a join compares the toolchain's headers and programs, wherever they lie") {
  Sdk sdk;
  sdk.header("lib/value.h", "#include <stdbool.h>\n");
  const Workspace space(sdk.toolchain);
  space.write("p/kgen.yaml", R"(archs: gfx90a
defaults: {flags: [-nogpuinc]}
targets:
  k: {kind: code_object, sources: k.hip}
  merged: {kind: code_object, sources: k.hip, pipeline: merged}
)");
  write_source(space, "#include <stddef.h>\n#include <lib/value.h>");
  space.generate({"p", "-B", "job"});
  space.build({"-C", "job"});
  sdk.remove("rocm");
  sdk.rename("rocm-1", "else/where");
  sdk.toolchain.options = {"--rocm-path=" + sdk.path("else/where")};
  space.generate({"p", "--join", "job"});
  CHECK(starting_with(space.build(), "IMPORT").size() == 2);

  const std::string folder = sdk.path("else/where/include/");
  write_file(folder + "lib/unrelated.h", "");
  CHECK(space.has_no_work());
  write_file(folder + "stddef.h", "");
  CHECK_HAS(space.try_build().output, "the job lacked '" + folder + "stddef.h'");
  remove_file(folder + "stddef.h");
  space.build();
  write_file(folder + "lib/value.h", "#define FOUND\n");
  CHECK_HAS(space.try_build().output, "another version of '" + folder + "lib/value.h'");
  sdk.write("else/where/llvm/bin/clang.cfg", "-DFOUND\n");
  CHECK_HAS(space.try_build().output, "differs in its clang program");
}

TEST_CASE("a join refuses a job that found a header which is not here, though it did not read it") {
  const Sdk sdk;
  const Workspace space(sdk.toolchain);
  write_project(space);
  write_source(space,
               "#if __has_include(\"own.h\") && __has_include(<lib/other.h>)\n"
               "#define FOUND\n#endif");
  space.write("p/own.h", "");
  space.generate({"p", "-B", "job"});
  space.build({"-C", "job"});
  space.generate({"p", "--join", "job"});
  for (const std::string& header :
       {space.path("p/own.h"), sdk.path("rocm-1/include/lib/other.h")}) {
    CHECK(kernel_after_build(space) == "with");
    remove_file(header);
    CHECK_HAS(space.try_build().output, "the job read '" + header + "', which this checkout lacks");
    write_file(header, "");
  }
}

TEST_CASE("a join refuses a job that lacked a header whose name macros make up") {
  const Sdk sdk;
  const Workspace space(sdk.toolchain);
  write_project(space, "include_dirs: inc");
  write_source(space, pasted_test);
  space.write("p/inc/lib/other.h", "");
  space.generate({"p", "-B", "job"});
  space.build({"-C", "job"});
  space.rename("p", "moved");
  space.generate({"moved", "--join", "job"});
  for (const std::string& header :
       {space.path("moved/inc/lib/extra.h"), sdk.path("rocm-1/include/lib/extra.h")}) {
    CHECK(kernel_after_build(space) == "without");
    write_file(header, "");
    CHECK_HAS(space.try_build().output, "the job lacked '" + header + "'");
    remove_file(header);
  }
}

}  // namespace
}  // namespace kgen::test
