// kgen verify passes a right build, and names what differs in a wrong one.
#include <fmt/format.h>

#include "tests/e2e/build_contents.h"
#include "tests/e2e/shortcuts.h"

namespace kgen::test {
namespace {

constexpr std::string_view source = R"(
#ifndef LOSE
__attribute__((device)) int table[4];
#endif
extern "C" __attribute__((global)) void same(int* out) { *out = 1; }
extern "C" __attribute__((global)) void changed(ARGUMENT* out) { *out = VALUE; }
int on_the_host() { return HOST_VALUE; }
)";

std::string project(const std::string& defines) {
  return fmt::format(R"(archs: [gfx90a, gfx1030]
defaults: {{flags: -nogpuinc, device_libs: false, defines: [{}]}}
targets:
  object: {{kind: host_object, sources: k.hip}}
  code: {{kind: code_object, sources: k.hip}}
  packed: {{kind: bundle, sources: k.hip, compress: true}}
  library: {{kind: static_library, sources: k.hip, host_flags: -DHOST_ONLY}}
)",
                     defines);
}

TEST_CASE("verify names the kernels, metadata, registrations and host code that differ") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace wrong(toolchain);
    wrong.write("k.hip", launch_declarations + std::string(source));
    wrong.make(project("LOSE, 'ARGUMENT=volatile int', VALUE=2, HOST_VALUE=2"));

    const Workspace space(toolchain);
    space.write("k.hip", wrong.read("k.hip"));
    space.write("kgen.yaml", project("ARGUMENT=int, VALUE=1, HOST_VALUE=1"));
    space.generate();
    CHECK_HAS(try_verify(space, {"--no-build", "code"}).output, "it is not built");
    CHECK_HAS(try_verify(space).output, "5 files have the code of the plain clang command");
    CHECK_FALSE(space.exists("out/.kgen/verify"));
    CHECK(space.has_no_work());

    for (const std::string file : {"out/object.o", "out/gfx90a/code.hsaco", "out/packed.hipfb"}) {
      space.write(file, wrong.read(file));
    }
    CHECK(try_verify(space, {"--no-build", "library"}).ok());
    const ProcessResult object = try_verify(space, {"--no-build", "object"});
    CHECK(object.status == 1);
    CHECK_HAS(object.output, "object.o differs from out/.kgen/verify/out/object.o");
    CHECK_HAS(object.output, "gfx1030: the function 'changed' differs");
    CHECK_HAS(object.output, "gfx90a: the symbol 'table' is missing");
    CHECK_HAS(object.output, "host: the registration of 'table' is missing");
    CHECK_HAS(object.output, "host: the function 'on_the_host()' differs");
    CHECK_LACKS(object.output, "'same' differs");
    const ProcessResult others = try_verify(space, {"--no-build", "code", "packed"});
    CHECK_HAS(others.output, "2 of 3 files differ");
    CHECK_HAS(others.output, "\n  the function 'changed' differs");
    CHECK_HAS(try_verify(space, {"objcet"}).output, "did you mean 'object'");
  }
}

TEST_CASE("verify passes over the name of a local label, and not over whom a call reaches") {
  const Workspace space;
  space.write(
      "k.hip",
      "extern \"C\" int one(const char*), two(int);\nint f() { return two(one(\"text\")); }\n");
  space.make(std::string("archs: gfx90a\n") + bare_hip +
             "targets:\n  k: {kind: host_object, sources: k.hip}\n");
  const std::string built = space.read("out/k.o");
  const auto verify_with = [&](const std::map<std::string, std::string>& names) {
    std::string bytes = built;
    for (const auto& [from, to] : names) bytes.replace(built.rfind(from + '\0'), from.size(), to);
    space.write("out/k.o", bytes);
    return try_verify(space, {"--no-build"});
  };
  CHECK(verify_with({{".L.str", ".Lelse"}}).ok());
  CHECK_HAS(verify_with({{"one", "two"}, {"two", "one"}}).output, "the symbol table differs");
}

TEST_CASE("verify notices metadata that differs where the code does not") {
  const Workspace space;
  const auto build = [&](int size) {
    space.write("k.cl", fmt::format("__attribute__((reqd_work_group_size({}, 1, 1))) "
                                    "kernel void k(global int* x) {{ *x = 1; }}\n",
                                    size));
    space.make("archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: k.cl}\n");
    return space.read("out/gfx90a/k.hsaco");
  };
  const std::string other = build(64);
  build(128);
  space.write("out/gfx90a/k.hsaco", other);
  CHECK_HAS(try_verify(space, {"--no-build"}).output, "the metadata of the kernel 'k' differs");
}

TEST_CASE("verify compiles a host object in one call, and reruns no command") {
  const Workspace space;
  space.write("k.hip",
              "#include \"made.h\"\n" + std::string(launch_declarations) + hip_kernel("k", "N"));
  space.write_program("make.sh", "#!/bin/sh\necho run >> ../runs\necho '#define N 3' > made.h\n");
  space.make(std::string("archs: [gfx90a, gfx1030]\n") + bare_hip + R"(targets:
  made: {kind: command, run: [$(source_dir)/make.sh], outputs: made.h}
  k: {kind: host_object, sources: k.hip, deps: made}
)");
  const ProcessResult result = try_verify(space);
  CHECK(result.ok());
  CHECK_HAS(result.output, "[1/1] HIP k.hip");
  CHECK(space.read("runs") == "run\n");
  CHECK_HAS(registered_by(space, {"out/k.o"}), "1 kernel");
}

}  // namespace
}  // namespace kgen::test
