// Two checkouts give the same bytes, wherever they and their build folders are.
#include "tests/e2e/build_contents.h"

namespace kgen::test {
namespace {

constexpr const char* every_kind = R"(archs: gfx90a
defaults: {debug: true, include_dirs: [include, ../beside], flags: [-nogpuinc], device_libs: false}
targets:
  made:
    kind: command
    inputs: made.txt
    outputs: made/made.h
    run: [cp, $(source_dir)/made.txt, $(build_dir)/made/made.h]
    public: {include_dirs: $(build_dir)/made}
  library: {kind: bitcode, sources: src/k.c, deps: made}
  direct: {kind: code_object, sources: [src/k.c, src/a.S], deps: made}
  lto: {kind: code_object, pipeline: lto, sources: src/k.c, deps: made}
  merged: {kind: bundle, pipeline: merged, sources: src/k.c, deps: made}
  object: {kind: host_object, sources: src/k.hip, deps: made}
  archive: {kind: static_library, rdc: true, sources: src/k.hip, deps: made}
  program: {kind: executable, sources: src/main.c, deps: archive}
  table: {kind: embed, deps: [direct, merged]}
)";

std::string names_itself(const std::string& name) {
  return "static const char* const " + name + " = __FILE__;\n";
}

void write_checkout(const Workspace& space, const std::string& root) {
  const std::string includes = "#include <own.h>\n#include <outer.h>\n#include <made.h>\n";
  const std::string value = "own[*out] + outer[*out] + made[*out] + __FILE__[*out]";
  space.write(root + "/kgen.yaml", every_kind);
  space.write(root + "/include/own.h", names_itself("own"));
  space.write(root + "/../beside/outer.h", names_itself("outer"));
  space.write(root + "/made.txt", names_itself("made"));
  space.write(root + "/src/k.c", includes + c_kernel("k", value));
  space.write(root + "/src/a.S", ".text\n.globl a\na: s_endpgm\n");
  space.write(root + "/src/k.hip", includes + launch_declarations + hip_kernel("k", value));
  space.write(root + "/src/main.c",
              "#include <assert.h>\nint main(int n, char** words) { assert(n && words); }\n");
}

// An empty `build` means kgen's default.
BuildContents build_at(const Workspace& space, const std::string& root, const std::string& build) {
  Strings command{"env", "-C", root, kgen_program()};
  append(command, space.toolchain.options);
  if (!build.empty()) append(command, {"-B", space.path(build)});
  space.must(command);
  space.build({"-C", build.empty() ? root : build});
  return contents_of(space, build.empty() ? root + "/build" : build);
}

}  // namespace

TEST_CASE("every kind is the same at any depth and with any build folder") {
  const Workspace space;
  write_checkout(space, "a/p");
  const BuildContents first = build_at(space, "a/p", "");
  CHECK(contains(space.read("a/p/build/bin/program"), "src/main.c"));
  const std::map<std::string, std::string> places{{"b/much/deeper/name", "b/much/deeper/name/x/y"},
                                                  {"c/p", "elsewhere"},
                                                  {"d=e/p", "d=e/sibling"},
                                                  {"f/p=q", "far/away"}};
  for (const auto& [root, build] : places) {
    INFO(root, " built in ", build);
    write_checkout(space, root);
    CHECK(differences(build_at(space, root, build), first) == Strings{});
  }
}

TEST_CASE("a device assert with the HIP headers is the same in two checkouts") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    const Workspace space(toolchain);
    for (const std::string root : {"a", "b/deeper"}) {
      space.write(root + "/kgen.yaml",
                  "archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: src/k.hip, debug: "
                  "true}\n");
      space.write(root + "/src/k.hip",
                  "#include <hip/hip_runtime.h>\n#include <cassert>\n"
                  "__global__ void k(int* out) { assert(*out); }\n");
    }
    CHECK(differences(build_at(space, "a", ""), build_at(space, "b/deeper", "x/out")) == Strings{});
    CHECK(contains(space.section("x/out/gfx90a/k.hsaco", ".rodata"), "src/k.hip"));
  }
}

}  // namespace kgen::test
