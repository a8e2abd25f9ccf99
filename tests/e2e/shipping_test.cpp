// How kernels leave the build: embedded in a program or installed. The examples show both.
#include "tests/e2e/device_sources.h"

namespace kgen::test {
namespace {

Strings files_under(const Workspace& space, const std::string& folder) {
  Strings files = split(space.must({"find", folder, "-type", "f", "-printf", "%P\n"}), "\n");
  std::ranges::sort(files);
  return files;
}

}  // namespace

TEST_CASE("a program picks its embedded code by exact features, then any, then generic") {
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  space.write("main.c", R"(#include <stdio.h>
#include "table.h"
int main(int count, char** words) {
  const table_file* file = table_find_for_device(words[count - 1], "k");
  return file && !fwrite(file->data, file->size, 1, stdout);
}
)");
  space.make(R"(
archs: [gfx9-generic, gfx906, gfx906:xnack-]
targets:
  k: {kind: code_object, sources: k.c}
  table: {kind: embed, deps: k}
  app: {kind: executable, sources: main.c, deps: table, flags: [-Wall, -Wextra, -Werror]}
)");
  const auto pick = [&](const char* device) {
    return space.must({space.path("out/bin/app"), device});
  };
  CHECK(pick("gfx906:sramecc+:xnack-") == space.read("out/gfx906-xnack-/k.hsaco"));
  CHECK(pick("gfx906:sramecc+:xnack+") == space.read("out/gfx906/k.hsaco"));
  CHECK(pick("gfx900:xnack-") == space.read("out/gfx9-generic/k.hsaco"));
  CHECK(pick("gfx90a").empty());
  space.must(
      {"g++", "-xc++", "-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only", "out/table.c"});

  space.write("k.c", c_kernel("k", "2"));
  CHECK(starting_with(space.build(), "C host") == Strings{"C host table.c"});
  CHECK(pick("gfx906") == space.read("out/gfx906/k.hsaco"));
}

TEST_CASE("'bare_names' names each array after its file alone, in C and C++") {
  const Workspace space;
  space.write("kCode_9", "12345");
  space.make(R"(
targets:
  table: {kind: embed, sources: kCode_9, header_only: true, bare_names: true, namespace: a::b}
)");
  space.write("main.c", R"(#include "out/table.h"
#ifdef __cplusplus
using a::b::kCode_9;
#endif
int main(void) { return sizeof kCode_9 + kCode_9[1]; }
)");
  for (const char* compiler : {"gcc", "g++"}) {
    space.must({compiler, "-Wall", "-Werror", "main.c"});
    CHECK(space.run({space.path("a.out")}).status == 5 + '2');
  }
}

TEST_CASE("install honours the prefix, DESTDIR and components") {
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  space.write("main.c", "int main(void) { return 0; }\n");
  space.write("kgen.yaml", R"(
archs: [gfx90a, gfx1030]
targets:
  k: {kind: code_object, sources: k.c, install: lib/demo}
  by_arch: {kind: code_object, sources: k.c, only_archs: gfx90a, install: lib/$(arch)/demo}
  flat: {kind: bitcode, sources: k.c, output: lib/k_$(chip).bc, install: lib}
  table: {kind: embed, deps: k, header_only: true, output: include/demo/k.h, install: include}
  app: {kind: executable, sources: main.c, install: {dir: libexec, component: tests}}
  kept_back: {kind: bundle, deps: k}
)");
  space.generate({"--install-prefix", "prefix"});
  space.build();
  CHECK(!space.exists("prefix"));
  space.build({"install"});
  const Strings everything{"include/demo/k.h",
                           "lib/demo/gfx1030/k.hsaco",
                           "lib/demo/gfx90a/k.hsaco",
                           "lib/gfx90a/demo/by_arch.hsaco",
                           "lib/k_gfx1030.bc",
                           "lib/k_gfx90a.bc",
                           "libexec/app"};
  CHECK(files_under(space, "prefix") == everything);
  space.must({space.path("prefix/libexec/app")});

  space.must({"ninja", "-C", "out", "install"}, {"DESTDIR=" + space.path("stage")});
  CHECK(files_under(space, space.path("stage") + space.path("prefix")) == everything);

  space.must(
      {kgen_program(), "install", "-B", "out", "--component", "tests", "--install-prefix", "only"});
  CHECK(files_under(space, "only") == Strings{"libexec/app"});
  CHECK_HAS(space.run({kgen_program(), "install", "-B", "out", "--component", "test"}).output,
            "did you mean 'tests'");

  space.write("k.c", c_kernel("edited"));
  space.must({kgen_program(), "install", "-B", "out"});
  CHECK(space.kernels("prefix/lib/demo/gfx90a/k.hsaco") == Strings{"edited"});
}

TEST_CASE("the runtime library example embeds one code object for each generic target") {
  const Workspace space(current());
  space.copy_example("runtime_library");
  space.generate();
  CHECK(starting_with(space.build(), "LTO").size() == 4);
  const std::string generic = "amdgcn-amd-amdhsa--gfx9-generic.so";
  CHECK(space.kernels("out/" + generic) == Strings{"buffer_fill", "signal_complete"});
  CHECK(space.target_id("out/" + generic) == "gfx9-generic");
  space.write("main.c", R"(#include <stdio.h>
#include "out/builtin_table.c"
int main(void) { printf("%s", builtin_table_find_for_device("gfx906:xnack-", NULL)->name); }
)");
  space.must({"gcc", "main.c"});
  CHECK(space.must({space.path("a.out")}) == generic);
}

TEST_CASE("the device library example installs the functions that its options choose") {
  const Workspace space;
  space.copy_example("device_library");
  space.generate({"--arch", "gfx90a", "-D", "checksum=true", "-D", "wide_copy=false",
                  "--install-prefix", "prefix"});
  space.build({"install"});
  const std::string library = "prefix/lib/libtransfer_gfx90a.bc";
  CHECK_HAS(space.symbols(library), "transfer_copy");
  CHECK_HAS(space.symbols(library), "transfer_checksum");
  CHECK_LACKS(space.symbols(library), "transfer_copy_wide");
  CHECK_LACKS(space.tool("llvm-dis", {library, "-o", "-"}), "code_object_version");
}

TEST_CASE("the handlers example puts raw instructions in a header") {
  const Workspace space;
  space.copy_example("handlers");
  space.generate({"--arch", "gfx906"});
  space.build();
  space.write("main.cpp", R"(#include <stdio.h>
#include "out/handler_code.h"
int main() {
  using namespace driver;
  fwrite(handler_code_halt_wave_10_bin, 1, sizeof handler_code_halt_wave_10_bin, stdout);
}
)");
  space.must({"g++", "main.cpp"});
  const std::string code = space.must({space.path("a.out")});
  CHECK(code == space.read("out/halt_wave_10.bin"));
  CHECK(code.size() == space.read("out/halt_wave_9.bin").size() + 4);
  CHECK(code.ends_with(std::string("\0\0\x81\xbf", 4)));  // s_endpgm
}

TEST_CASE("the instances example builds each combination that is not excluded") {
  const Workspace space;
  space.copy_example("instances");
  space.generate({"--arch", "gfx90a"});
  CHECK(starting_with(space.build(), "LLD").size() == 5);
  CHECK(space.kernels("out/gfx90a/sum_double_64.hsaco") ==
        Strings{"_Z9block_sumIdLj64EEvPKT_PS0_"});
  CHECK(space.kernels("out/gfx90a/sum_int_256.hsaco") == Strings{"_Z9block_sumIiLj256EEvPKT_PS0_"});
  CHECK(!space.exists("out/gfx90a/sum_double_256.hsaco"));
}

}  // namespace kgen::test
