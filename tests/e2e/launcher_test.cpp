// --launcher, with the real ccache and sccache.
#include <fmt/format.h>

#include <filesystem>

#include "tests/e2e/compiler_cache.h"

namespace kgen::test {
namespace {

// Leaves every output as a hit of the cache, which the next edit must then overturn.
void rebuild_from_cache(const Workspace& space) {
  space.build({"-t", "clean"});
  for (const std::string& step : space.build()) {
    CHECK_MESSAGE((step.starts_with("LOOKUP") || step.starts_with("MATERIALIZE")), step);
  }
}

constexpr std::string_view mixed_project = R"(archs: [gfx90a]
targets:
  host: {kind: host_object, sources: k.hip, flags: [-nogpuinc], device_libs: false}
  plain: {kind: code_object, sources: k.c, debug: true}
)";

void write_mixed_sources(const Workspace& space) {
  space.write("value.h", "#define VALUE 1\n");
  space.write("k.hip",
              "#include \"value.h\"\nextern \"C\" int hipLaunchKernel(...);\n"
              "__attribute__((device, used)) int value() { return VALUE; }\n"
              "int on_host() { return VALUE; }\n");
  space.write("k.c", "#include \"value.h\"\n" + c_kernel("k", "VALUE"));
}

void check_second_checkout(const TestToolchain& toolchain, bool is_ccache) {
  const CompilerCache cache(is_ccache);
  const Workspace first(toolchain);
  const Workspace second(toolchain);
  write_mixed_sources(first);
  write_mixed_sources(second);
  first.make(mixed_project, cache.option());
  cache.forget_counts();
  second.make(mixed_project, cache.option());
  CHECK(cache.hits() == 2);
  CHECK(cache.misses() == 0);
  check_equals_uncached(second);

  second.write("value.h", "#define VALUE 2\n");
  check_follows(second);
}

constexpr std::string_view c_project = R"(archs: [gfx90a]
targets:
  k: {kind: code_object, sources: k.c, include_dirs: [early, late]}
)";

TEST_CASE("a second checkout hits, gives the same bytes, and still follows its headers") {
  const bool is_ccache = pick_ccache();
  for (const TestToolchain& toolchain : both_toolchains()) {
    check_second_checkout(toolchain, is_ccache);
  }
}

TEST_CASE("a cache follows the files that it would overlook by itself") {
  const CompilerCache cache(pick_ccache());
  const Workspace space;
  space.write("early/other.h", "");
  space.write("late/value.h", "#define VALUE 1\n");
  space.write("late/blob.bin", "one.");
  space.write("k.c",
              "#include <value.h>\n#if __has_include(<extra.h>)\nint extra = 1;\n#endif\n"
              "__asm__(\".pushsection .rodata\\n.inc\" \"bin \\\"blob.bin\\\"\\n.popsection\"); // "
              ".incbin\n" +
                  c_kernel("k", "VALUE"));
  space.make(c_project, cache.option());

  rebuild_from_cache(space);
  space.write("late/blob.bin", "two.");
  check_follows(space);
  space.write("early/value.h", "#define VALUE 2\n");
  check_follows(space);
  space.remove("early/value.h");
  check_follows(space);
  space.write("early/value.h", "#define VALUE 2\n");
  check_follows(space);
  rebuild_from_cache(space);
  space.write("early/extra.h", "");
  check_follows(space);
}

TEST_CASE("a cache follows a header that a macro asks for") {
  const CompilerCache cache(pick_ccache());
  const Workspace space;
  space.write("early/tuning/other.h", "");
  space.write("late/other.h", "");
  space.write("k.c",
              "#define TEXT(name) #name\n#define TUNING(chip) TEXT(tuning/chip.h)\n"
              "#if __has_include(TUNING(CHIP))\nint is_tuned = 1;\n#endif\n" +
                  c_kernel("k"));
  space.make(c_project, cache.option());
  rebuild_from_cache(space);
  space.write("early/tuning/CHIP.h", "");
  check_follows(space);
}

TEST_CASE("a cache follows a header that a source with a NUL byte asks for") {
  const CompilerCache cache(pick_ccache());
  const Workspace space;
  space.write("early/other.h", "");
  space.write("late/other.h", "");
  space.write("k.c", std::string("// \0\n", 5) +
                         "#if __has_include(<extra.h>)\nint extra = 1;\n#endif\n" + c_kernel("k"));
  space.make(c_project, cache.option());
  space.write("early/extra.h", "");
  check_follows(space);
}

TEST_CASE("a cache follows a header that the system's headers ask for") {
  const CompilerCache cache(pick_ccache());
  const Workspace space;
  space.write("include/other.h", "");
  // libstdc++ looks for this one.
  space.write("k.cpp",
              "#include <cstddef>\n#if _GLIBCXX_USE_TBB_PAR_BACKEND\nint has_tbb = 1;\n#endif\n");
  space.make(
      "archs: [gfx90a]\ntargets:\n  k: {kind: host_object, sources: k.cpp, include_dirs: "
      "include}\n",
      cache.option());
  rebuild_from_cache(space);
  space.write("include/tbb/tbb.h", "");
  check_follows(space);
}

TEST_CASE("ccache compiles once where a hit would need a second call") {
  const CompilerCache cache(true);
  const Workspace space;
  space.write("early/value.h", "#define VALUE 1\n");
  space.write("late/value.h", "#define VALUE 2\n");
  space.write("k.c", "#include <value.h>\n" + c_kernel("k", "VALUE"));
  space.make(c_project, cache.option());
  // The whole, the compile and the link.
  CHECK(cache.misses() == 3);
}

TEST_CASE("a cache follows a device library and a file that a flag names") {
  const CompilerCache cache(pick_ccache());
  const Workspace space;
  const auto write_library = [&](const std::string& path, const std::string& function, int value) {
    space.write(
        "library.c",
        fmt::format(
            "__attribute__((weak, address_space(4))) const char __oclc_finite_only_opt = 0;\n"
            "int {}(void) {{ return {}; }}\n",
            function, value));
    space.tool("clang", {"--target=amdgcn-amd-amdhsa", "-nogpulib", "-O2", "-emit-llvm", "-Xclang",
                         "-mcode-object-version=none", "-c", "library.c", "-o", path});
  };
  const std::string flag = stock().device_library_flags.at(0);
  std::filesystem::copy(flag.substr(flag.find('=') + 1), space.path("libraries"));
  // It holds one constant, which the replacement must define too.
  const std::string library = "libraries/oclc_finite_only_off.bc";
  write_library(library, "from_library", 1);
  write_library("named.bc", "from_flag", 1);
  space.write("k.hip", "extern \"C\" __attribute__((device)) int from_library(), from_flag();\n" +
                           hip_kernel("k", "from_library() + 10 * from_flag()"));
  const Strings libraries{"--device-lib-path", space.path("libraries")};
  Strings arguments = cache.option();
  append(arguments, libraries);
  space.make(R"(archs: [gfx90a]
targets:
  k:
    kind: code_object
    sources: k.hip
    flags: [-nogpuinc, -Xclang, -mlink-builtin-bitcode, -Xclang, $(source_dir)/named.bc]
)",
             arguments);

  rebuild_from_cache(space);
  write_library(library, "from_library", 2);
  check_follows(space, libraries);
  rebuild_from_cache(space);
  write_library("named.bc", "from_flag", 2);
  check_follows(space, libraries);
}

TEST_CASE("a cache follows the bundle that a host pass embeds") {
  const CompilerCache cache(pick_ccache());
  const Workspace space;
  const auto write_value = [&](int value) {
    space.write("device.h",
                fmt::format("__attribute__((device, used)) int f() {{ return {}; }}\n", value));
  };
  write_value(1);
  space.write("k.hip",
              "#ifdef __HIP_DEVICE_COMPILE__\n#include \"device.h\"\n#endif\n"
              "__attribute__((device)) int variable;\n");
  // Bitcode for the host has no section to fill later.
  space.make(R"(archs: [gfx90a]
targets:
  k: {kind: host_object, sources: k.hip, flags: [-nogpuinc], host_flags: [-flto], device_libs: false}
)",
             cache.option());
  rebuild_from_cache(space);
  write_value(2);
  check_follows(space);
}

TEST_CASE("a cache follows the compiler behind an unchanged wrapper") {
  const CompilerCache cache(true);
  const Workspace space;
  // A configuration file stands for any part of the compiler but the program itself.
  const std::string clang = space.path("llvm/bin/clang");
  space.write("llvm/bin/clang.cfg", "-DVALUE=1\n");
  std::filesystem::copy(stock().tool("clang"), clang);
  std::filesystem::create_directory_symlink(stock().llvm_root + "/lib", space.path("llvm/lib"));
  space.write("k.c", c_kernel("k", "VALUE"));
  const Strings tools{"--tool", "clang=" + clang};
  Strings arguments = cache.option();
  append(arguments, tools);
  space.make("archs: [gfx90a]\ntargets:\n  k: {kind: code_object, sources: k.c}\n", arguments);
  rebuild_from_cache(space);
  space.write("llvm/bin/clang.cfg", "-DVALUE=2\n");
  check_follows(space, tools);
}

TEST_CASE("a cache also keeps OpenCL, opt, code generation, links and bundles") {
  const CompilerCache cache(pick_ccache());
  const Workspace first;
  const Workspace second;
  for (const Workspace* space : {&first, &second}) {
    // Another name for the target, so that the result as a whole is not found.
    const std::string name = space == &first ? "one" : "two";
    space->write("value.h", "#define VALUE 1\n");
    space->write("k.cl",
                 "#include \"value.h\"\nkernel void k(global int* out) { *out = VALUE; }\n");
    cache.forget_counts();
    space->make("archs: [gfx90a]\ntargets:\n  " + name +
                    ": {kind: bundle, sources: k.cl, pipeline: merged, device_libs: false}\n",
                cache.option());
  }
  CHECK(cache.hits() == 5);

  second.write("value.h", "#define VALUE 2\n");
  check_follows(second);
}

TEST_CASE("warnings and errors pass through a launcher") {
  const CompilerCache cache(true);
  const Workspace space;
  space.write("k.c", "#warning look here\n" + c_kernel("k", "missing"));
  space.write("kgen.yaml", "archs: [gfx90a]\ntargets:\n  k: {kind: code_object, sources: k.c}\n");
  space.generate(cache.option());
  const ProcessResult result = space.try_build();
  CHECK(!result.ok());
  CHECK_HAS(result.output, "undeclared identifier 'missing'");
  space.write("k.c", "#warning look here\n" + c_kernel("k"));
  CHECK_HAS(space.try_build().output, "look here");
}

TEST_CASE("another launcher runs just the compiles, and its daemon holds up no later build") {
  const Workspace space;
  space.write_program("wrap",
                      "#!/bin/sh\necho \"$1\" >> ../calls\n"
                      "{ timeout 20 sh -c 'while [ -e ../wrap ]; do sleep 0.05; done' || touch "
                      "../waited; } >/dev/null 2>&1 &\n"
                      "exec \"$@\"\n");
  space.write("k.c", c_kernel("k"));
  space.make("archs: [gfx90a]\ntargets:\n  k: {kind: code_object, sources: k.c}\n",
             {"--launcher", space.path("wrap")});
  CHECK(split(space.read("calls"), "\n").size() == 1);
  CHECK_HAS(space.read("calls"), "clang");
  space.write("k.c", c_kernel("k", "2"));
  check_follows(space);
  CHECK(!space.exists("waited"));
}

TEST_CASE("a missing launcher is refused") {
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  CHECK_HAS(space.refusal("archs: [gfx90a]\ntargets:\n  k: {kind: code_object, sources: k.c}\n",
                          {"--launcher", "no-such-cache"}),
            "cannot find a program 'no-such-cache'");
  CHECK_HAS(space.try_generate({"--launcher", "bin/cache"}).output, "is relative");
}

}  // namespace
}  // namespace kgen::test
