// --launcher, with the real ccache and sccache.
#include <fmt/format.h>

#include <filesystem>

#include "tests/e2e/servers.h"

namespace kgen::test {
namespace {

// An empty cache of its own.
class CompilerCache {
 public:
  explicit CompilerCache(bool is_ccache) : program_(is_ccache ? "ccache" : farm_tool("sccache")) {
    if (!is_ccache) {
      server_.start({"env", "SCCACHE_START_SERVER=1", "SCCACHE_NO_DAEMON=1", program_});
    }
  }

  Strings option() const { return {"--launcher", program_}; }
  void forget_counts() const { server_.must({program_, "--zero-stats"}); }
  long long hits() const {
    return count(program_ == "ccache" ? "direct_cache_hit\t" : "Cache hits  ");
  }
  long long misses() const {
    return count(program_ == "ccache" ? "cache_miss\t" : "Cache misses  ");
  }

 private:
  long long count(std::string_view name) const {
    const std::string text =
        server_.must({program_, program_ == "ccache" ? "--print-stats" : "-s"});
    return parse_integer(split(starting_with(split(text, "\n"), name).at(0), " \t").back())
        .value_or(-1);
  }

  std::string program_;
  SocketServer server_;
  ScopedVariable ccache_folder_{"CCACHE_DIR", server_.path("cache")};
  ScopedVariable sccache_folder_{"SCCACHE_DIR", server_.path("cache")};
  ScopedVariable sccache_settings_{"SCCACHE_CONF", server_.path("none")};
  ScopedVariable socket_{"SCCACHE_SERVER_UDS", server_.socket()};
};

bool pick_ccache() {
  bool is_ccache = false;
  SUBCASE("ccache") { is_ccache = true; }
  SUBCASE("sccache") { is_ccache = false; }
  return is_ccache;
}

void check_equals_uncached(const Workspace& space, Strings arguments = {}) {
  append(arguments, {"-B", "reference"});
  space.generate(arguments);
  space.build({"-C", "reference"});
  CHECK(space.output_hashes() == space.output_hashes("reference"));
}

// The edit must change the outputs, to those of a build without a cache.
void check_follows(const Workspace& space, const Strings& arguments = {}) {
  const auto before = space.output_hashes();
  space.build();
  CHECK(space.output_hashes() != before);
  check_equals_uncached(space, arguments);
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
  CHECK(cache.hits() == 3);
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

  space.write("late/blob.bin", "two.");
  check_follows(space);
  space.write("early/value.h", "#define VALUE 2\n");
  check_follows(space);
  space.write("early/extra.h", "");
  check_follows(space);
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

  write_library(library, "from_library", 2);
  check_follows(space, libraries);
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
  space.write("llvm/bin/clang.cfg", "-DVALUE=2\n");
  check_follows(space, tools);
}

TEST_CASE("ccache also keeps OpenCL, opt, code generation, links and bundles") {
  const CompilerCache cache(true);
  const Workspace first;
  const Workspace second;
  for (const Workspace* space : {&first, &second}) {
    space->write("value.h", "#define VALUE 1\n");
    space->write("k.cl",
                 "#include \"value.h\"\nkernel void k(global int* out) { *out = VALUE; }\n");
    cache.forget_counts();
    space->make(
        "archs: [gfx90a]\ntargets:\n  k: {kind: bundle, sources: k.cl, pipeline: merged, "
        "device_libs: false}\n",
        cache.option());
  }
  CHECK_HAS(second.must({"ccache", "--print-stats"}), "preprocessed_cache_hit\t6\n");
  CHECK(cache.misses() == 0);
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
