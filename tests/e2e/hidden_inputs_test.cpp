// Inputs that no depfile lists, and ones that are replaced by older files.
#include <fmt/format.h>

#include "rules/base/files.h"
#include "tests/e2e/build_contents.h"
#include "tests/e2e/toolchain_trees.h"

namespace kgen::test {
namespace {

constexpr const char* output = "out/gfx90a/k.hsaco";

std::string one_target(const std::string& keys) {
  return fmt::format("archs: gfx90a\ntargets:\n  k: {{kind: code_object, {}}}\n", keys);
}

void upgrade(const Folder& folder, const std::string& name) {
  replace_by_older(folder, name, folder.read(name) + "\n");
}

// `name` holds "first", and `result` shows it. Edits it in place, then replaces it by an older one.
void check_is_tracked(const Workspace& space, const std::string& name, const std::string& result) {
  INFO(name);
  const std::string text = space.read(name);
  REQUIRE(contains(space.read(result), "first"));
  space.write(name, replace_all(text, "first", "second"));
  space.build();
  CHECK(contains(space.read(result), "second"));
  replace_by_older(space, name, replace_all(text, "first", "third"));
  space.build();
  CHECK(contains(space.read(result), "third"));
  CHECK(space.has_no_work());
}

}  // namespace

TEST_CASE("an older tool or shared library reruns the steps that use it") {
  const SdkTree sdk;
  sdk.add_llvm("llvm", 19);
  // A linker of our own, so that its library is ours to replace.
  sdk.write("library.c", "int status(void) { return 1; }\n");
  sdk.write("linker.c",
            fmt::format("#include <unistd.h>\nint status(void);\nint main(int n, char** "
                        "words) {{ execv(\"{}\", words); return status(); }}\n",
                        stock().tool("ld.lld")));
  make_folders(sdk.path("lib"));
  sdk.remove("llvm/bin/ld.lld");
  sdk.must({stock().tool("clang"), "-shared", "library.c", "-o", "lib/libown.so"});
  sdk.must({stock().tool("clang"), "linker.c", "-Llib", "-lown", "-Wl,-rpath," + sdk.path("lib"),
            "-o", "llvm/bin/ld.lld"});
  sdk.remove("llvm/bin/clang");
  sdk.write_program("llvm/bin/clang", "#!/bin/sh\nexec " + stock().tool("clang") + " \"$@\"\n");

  const TestToolchain toolchain{.options = {"--llvm-path=" + sdk.path("llvm")}};
  const Workspace space(toolchain);
  space.write("k.c", c_kernel("k"));
  space.make(one_target("sources: k.c"), {"--tool", "ld.lld=" + sdk.path("llvm/bin/ld.lld")});
  for (const char* file : {"llvm/bin/ld.lld", "lib/libown.so"}) {
    upgrade(sdk, file);
    CHECK(space.build() == Strings{"LLD gfx90a k.c"});
  }
  upgrade(sdk, "llvm/bin/clang");
  CHECK(has(space.build(), "C gfx90a k.c"));
  CHECK(space.has_no_work());
}

TEST_CASE("older device libraries and SDK headers rerun the steps that read them") {
  const SdkTree sdk;
  sdk.add_libraries("amdgcn/bitcode", old_libraries());
  make_folders(sdk.path("include"));
  std::filesystem::copy("/usr/include/hip", sdk.path("include/hip"),
                        std::filesystem::copy_options::recursive);
  sdk.link("share/hip/version", "/usr/share/hip/version");
  sdk.write("include/extra/name.h", "#define NAME first\n");
  const TestToolchain toolchain{
      .options = {"--rocm-path=" + sdk.path(), "--llvm-path=" + stock().llvm_root},
      .llvm_root = stock().llvm_root};
  const Workspace space(toolchain);
  space.write("k.hip", "#include <extra/name.h>\n" + hip_kernel("NAME"));
  space.write("other.c", c_kernel("other"));
  space.make(one_target("sources: k.hip") + "  other: {kind: code_object, sources: other.c}\n");

  replace_by_older(sdk, "include/extra/name.h", "#define NAME second\n");
  CHECK_LACKS(join(space.build(), "\n"), "other");
  CHECK(space.kernels(output) == Strings{"second"});

  space.tool("opt", {old_libraries() + "/hip.bc", "-o", "rewritten.bc"});
  replace_by_older(sdk, "amdgcn/bitcode/hip.bc", space.read("rewritten.bc"));
  const std::string steps = join(space.build(), "\n");
  CHECK_HAS(steps, "HIP gfx90a k.hip");
  CHECK_LACKS(steps, "other");
  CHECK(space.has_no_work());
}

TEST_CASE("a version script is tracked") {
  for (const char* flags :
       {"--version-script=$(source_dir)/v.map", "'-Wl,--version-script,$(source_dir)/v.map'"}) {
    const Workspace space;
    space.write("k.c", c_kernel("k"));
    space.write("v.map", "first { global: *; };\n");
    space.make(one_target(fmt::format("sources: k.c, device_link_flags: [{}]", flags)));
    check_is_tracked(space, "v.map", output);
  }
}

TEST_CASE("the files of .include and .incbin are tracked") {
  const std::string inline_assembly =
      R"(__asm__(".pushsection .rodata\n.include \"outer.inc\"\n.popsection");)"
      "\n";
  const std::string assembly = ".rodata\n.include \"outer.inc\"\n";
  const std::map<std::string, std::string> sources{
      {"k.s", assembly},
      {"k.S", assembly},
      {"k.c", inline_assembly + c_kernel("k")},
      {"k.hip", R"(extern "C" __attribute__((global)) void k() { )" + inline_assembly + "}\n"}};
  for (const auto& [name, text] : sources) {
    for (const std::string pipeline : {"direct", "lto", "merged"}) {
      if (pipeline != "direct" && text == assembly) continue;
      INFO(name, " ", pipeline);
      const Workspace space;
      space.write(name, text);
      space.write("data/outer.inc", ".incbin \"blob\"\n");
      space.write("data/blob", "first");
      if (pipeline != "direct" || name == "k.hip") {
        space.write("data/outer.inc", ".incbin \"../data/blob\"\n");
        space.write(name, replace_all(text, "outer.inc", "../data/outer.inc"));
      }
      space.make(bare_hip + one_target(fmt::format("sources: {}, include_dirs: data, pipeline: {}",
                                                   name, pipeline)));
      check_is_tracked(space, "data/blob", output);
    }
  }
}

TEST_CASE("a prebuilt bundle and an embedded file are tracked") {
  const Workspace maker;
  const Workspace space;
  const auto bundle_of = [&](const std::string& kernel) {
    maker.write("k.c", c_kernel(kernel));
    maker.make("archs: gfx90a\ntargets:\n  k: {kind: bundle, sources: k.c}\n");
    return maker.read("out/k.hipfb");
  };
  space.write("ready.hipfb", bundle_of("first"));
  space.make(one_target("sources: ready.hipfb") + "  table: {kind: embed, sources: ready.hipfb}\n");
  const BuildContents before = contents_of(space);
  replace_by_older(space, "ready.hipfb", bundle_of("second"));
  space.build();
  CHECK(space.kernels(output) == Strings{"second"});
  CHECK(has(differences(contents_of(space), before), "table.c differs"));
  CHECK(space.has_no_work());
}

TEST_CASE("a header behind a link, and a whole folder, may be replaced by older ones") {
  const Workspace space;
  const Folder store;
  store.write("name.h", "#define NAME first\n");
  link_to(store.path("name.h"), space.path("include/name.h"));
  space.write("older/name.h", "#define NAME third\n");
  space.write("k.c", "#include <name.h>\n" + c_kernel("NAME"));
  space.make(one_target("sources: k.c, include_dirs: include"));
  replace_by_older(store, "name.h", "#define NAME second\n");
  space.build();
  CHECK(space.kernels(output) == Strings{"second"});
  space.remove("include");
  space.rename("older", "include");
  space.build();
  CHECK(space.kernels(output) == Strings{"third"});
}

TEST_CASE("regenerating under another PATH gives the same manifest") {
  const Workspace space;
  const SdkTree other;
  other.add_llvm("llvm", 16);
  other.write_program("llvm/bin/cp", "#!/bin/sh\nexit 1\n");
  space.write("k.c", c_kernel("k"));
  space.write("kgen.yaml", one_target("sources: k.c") +
                               "  c: {kind: command, inputs: k.c, outputs: c.txt, run: [cp, "
                               "$(source_dir)/k.c, c.txt]}\n");
  space.must({kgen_program(), "-B", "out"});
  space.build();
  const std::string manifest = space.read("out/build.ninja");
  space.write("kgen.yaml", space.read("kgen.yaml") + "# Generate again.\n");
  const std::string printed =
      space.must({find_program("ninja").value(), "-C", "out"},
                 {"PATH=" + other.path("llvm/bin"), "ROCM_PATH=" + other.path()});
  CHECK_HAS(printed, "KGEN");
  CHECK_HAS(printed, "no work to do");
  CHECK(space.read("out/build.ninja") == manifest);
}

}  // namespace kgen::test
