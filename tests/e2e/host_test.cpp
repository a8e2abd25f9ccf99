// Host programs against the real HIP runtime, bundles, and AMD's code object manager.
#include "tests/e2e/device_sources.h"

namespace kgen::test {
namespace {

// Prints each argument's target ID, or with IDs after a bundle, the offset and size of their code.
constexpr std::string_view code_object_reader = R"(
#include <amd_comgr.h>
#include <stdio.h>

static char bytes[1 << 20];

int main(int count, char** words) {
  size_t size = fread(bytes, 1, sizeof bytes, fopen(words[1], "rb"));
  amd_comgr_data_t data;
  if (amd_comgr_create_data(count > 2 ? AMD_COMGR_DATA_KIND_FATBIN : AMD_COMGR_DATA_KIND_EXECUTABLE,
                            &data) ||
      amd_comgr_set_data(data, size, bytes))
    return 1;
  if (count > 2) {
    amd_comgr_code_object_info_t found = {words[2], 0, 0};
    if (amd_comgr_lookup_code_object(data, &found, 1)) return 2;
    fwrite(bytes + found.offset, 1, found.size, stdout);
    return 0;
  }
  char name[128];
  size = sizeof name;
  amd_comgr_symbol_t symbol;
  amd_comgr_metadata_node_t root, kernels;
  if (amd_comgr_get_data_isa_name(data, &size, name) ||
      amd_comgr_symbol_lookup(data, "k.kd", &symbol) || amd_comgr_get_data_metadata(data, &root) ||
      amd_comgr_metadata_lookup(root, "amdhsa.kernels", &kernels) ||
      amd_comgr_get_metadata_list_size(kernels, &size))
    return 3;
  printf("%s %zu", name, size);
}
)";

Strings symbols_with(const Workspace& space, const std::string& file, std::string_view part) {
  Strings names = split(space.tool("llvm-nm", {"-D", "-j", "--defined-only", file}), "\n");
  std::erase_if(names, [&](const std::string& name) { return !contains(name, part); });
  return names;
}

}  // namespace

TEST_CASE("device code links across a library and a program, which starts") {
  const Workspace space;
  // The runtime finds a static variable by the name that the host registers.
  const auto counter = [](const std::string& accessor) {
    return "#include <hip/hip_runtime.h>\nstatic __device__ int counter;\nvoid* " + accessor +
           "() { return &counter; }\n";
  };
  space.write("lib.hip", counter("library_counter") +
                             "extern \"C\" __device__ int from_asm();\n"
                             "__device__ int next() { return ++counter + from_asm(); }\n");
  space.write("f.s", assembly_function("from_asm", "0x777"));
  space.write("greeting.c", "const char* greeting(void) { return \"started\"; }\n");
  space.write("main.hip", counter("own_counter") +
                              "__device__ int next();\nextern \"C\" const char* greeting();\n" +
                              hip_kernel("k", "next() + ++counter") +
                              "int main() { return puts(greeting()) < 0; }\n");
  space.make(R"(
archs: gfx90a:xnack-
targets:
  lib: {kind: static_library, rdc: true, sources: [lib.hip, f.s, greeting.c], language: asm}
  app: {kind: executable, rdc: true, sources: main.hip, deps: lib}
)");
  CHECK(space.must({space.path("out/bin/app")}) == "started\n");
  CHECK_HAS(space.tool("llvm-readelf", {"-d", "out/bin/app"}), "libamdhip64");
  const std::string code = space.unbundle("out/bin/app", "gfx90a:xnack-");
  CHECK(space.kernels(code) == Strings{"k"});
  CHECK_HAS(instructions_of(space, code), "0x777");
  const Strings counters = symbols_with(space, code, "counter");
  CHECK(counters.size() == 2);
  for (const std::string& name : counters) {
    CHECK(contains(space.section("out/bin/app", ".rodata"), name + '\0'));
  }

  // Another build system can link the archive as it is.
  space.write("user.c",
              "void* _Z15library_counterv(void);\n"
              "int main(void) { return !_Z15library_counterv(); }\n");
  space.must({"gcc", "user.c", "out/liblib.a", "-lamdhip64", "-o", "user"});
  space.must({space.path("user")});
  CHECK(space.bundle_ids("user") == Strings{"gfx90a:xnack-"});
}

TEST_CASE("without rdc each source registers its own code, and host objects join") {
  const Workspace space;
  space.write("a.hip", "#include <hip/hip_runtime.h>\n" + hip_kernel("a"));
  space.write("b.hip", "#include <hip/hip_runtime.h>\n" + hip_kernel("b"));
  space.write("main.cpp", "int main() { return STATUS; }\n");
  space.make(R"(
archs: gfx90a
targets:
  both: {kind: host_object, sources: [a.hip, b.hip], public: {defines: STATUS=7}}
  app: {kind: executable, sources: main.cpp, deps: both, host_link_flags: '-Wl,--defsym=mark=1'}
)");
  CHECK(space.run({space.path("out/bin/app")}).status == 7);
  CHECK_HAS(space.symbols("out/bin/app"), "A mark");
  for (const char* file : {"out/both.o", "out/bin/app"}) {
    const std::string bundles = space.section(file, ".hip_fatbin");
    CHECK(contains(bundles, "a.kd"));
    CHECK(contains(bundles, "b.kd"));
  }
}

TEST_CASE("the example program asks the runtime for a device") {
  const Workspace space;
  space.copy_example("program");
  space.generate({"--arch", "gfx906"});
  space.build();
  CHECK(space.kernels(space.unbundle("out/bin/count_steps", "gfx906")) ==
        Strings{"_Z11count_stepsPj"});
  const ProcessResult result =
      space.run({space.path("out/bin/count_steps")}, {"HIP_VISIBLE_DEVICES=-1"});
  CHECK(result.status == 1);
  CHECK_HAS(result.output, "count_steps: ");
}

TEST_CASE("a compressed bundle gives back its code objects, for generic and suffixed IDs") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    const Workspace space(toolchain);
    space.write("k.c", c_kernel("k"));
    const std::string archs = "archs: [gfx90a:xnack-, gfx90a:xnack+, gfx11-generic, gfx1100]\n";
    space.make(archs + R"(
targets:
  k: {kind: code_object, sources: k.c}
  packed: {kind: bundle, deps: k, compress: true}
  single: {kind: bundle, deps: k, per_arch: true}
  back: {kind: code_object, deps: packed}
)");
    CHECK(space.read("out/packed.hipfb").starts_with("CCOB"));
    CHECK(space.bundle_ids("out/packed.hipfb") ==
          Strings{"gfx11-generic", "gfx1100", "gfx90a:xnack+", "gfx90a:xnack-"});
    CHECK(space.bundle_ids("out/gfx1100/single.hipfb") == Strings{"gfx1100"});
    const auto built = space.output_hashes();
    const auto check_round_trip = [&] {
      const auto hashes = space.output_hashes();
      for (const std::string arch :
           {"gfx90a-xnack-", "gfx90a-xnack+", "gfx11-generic", "gfx1100"}) {
        CHECK(hashes.at(arch + "/back.hsaco") == built.at(arch + "/k.hsaco"));
      }
    };
    check_round_trip();
    space.write("shipped.hipfb", space.read("out/packed.hipfb"));
    space.make(archs + "targets:\n  back: {kind: code_object, sources: shipped.hipfb}\n");
    check_round_trip();
  }
}

TEST_CASE("a bundle refuses a chip with and without a feature") {
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  CHECK_HAS(
      space.refusal("archs: [gfx900, gfx900:xnack-]\ntargets:\n  k: {kind: bundle, sources: k.c}"),
      "kgen.yaml:1:17: error: gfx900 and gfx900:xnack- conflict");
}

TEST_CASE("AMD's code object manager reads the code objects and picks from the bundle") {
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  space.write("reader.c", code_object_reader);
  // Version 4 is what the manager of ROCm 5.2 was written for.
  space.make(R"(
archs: [gfx90a:xnack-, gfx90a:xnack+, gfx1030]
defaults: {code_object_version: 4}
targets:
  k: {kind: code_object, sources: k.c}
  small: {kind: code_object, sources: k.c, pipeline: lto, minimize: true}
  all_k: {kind: bundle, deps: k}
  reader: {kind: executable, sources: reader.c, host_link_flags: -lamd_comgr}
)");
  const std::string reader = space.path("out/bin/reader");
  const std::string triple = "amdgcn-amd-amdhsa--";
  CHECK(space.must({reader, "out/gfx90a-xnack-/k.hsaco"}) == triple + "gfx90a:xnack- 1");
  CHECK(space.must({reader, "out/gfx1030/small.hsaco"}) == triple + "gfx1030 1");
  const auto pick = [&](const std::string& device) {
    return space.must({reader, "out/all_k.hipfb", triple + device});
  };
  CHECK(pick("gfx90a:sramecc+:xnack+") == space.read("out/gfx90a-xnack+/k.hsaco"));
  CHECK(pick("gfx90a:sramecc+:xnack-") == space.read("out/gfx90a-xnack-/k.hsaco"));
  CHECK(pick("gfx1030") == space.read("out/gfx1030/k.hsaco"));
  CHECK(pick("gfx906").empty());
}

}  // namespace kgen::test
