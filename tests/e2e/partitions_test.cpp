// `partitions` and --partitions, with real compilers.
#include <fmt/format.h>

#include "rules/amdgpu/code_object.h"
#include "rules/amdgpu/elf.h"
#include "tests/e2e/compiler_cache.h"
#include "tests/e2e/shortcuts.h"

namespace kgen::test {
namespace {

constexpr const char* code_file = "out/gfx90a/k.hsaco";

// Prints the number of kernels, as AMD's code object manager finds them.
constexpr std::string_view kernel_counter = R"(
#include <amd_comgr.h>
#include <stdio.h>

static char bytes[1 << 20];

int main(int count, char** words) {
  size_t size = fread(bytes, 1, sizeof bytes, fopen(words[1], "rb"));
  amd_comgr_data_t data;
  amd_comgr_metadata_node_t root, kernels;
  if (amd_comgr_create_data(AMD_COMGR_DATA_KIND_EXECUTABLE, &data) ||
      amd_comgr_set_data(data, size, bytes) || amd_comgr_get_data_metadata(data, &root) ||
      amd_comgr_metadata_lookup(root, "amdhsa.kernels", &kernels) ||
      amd_comgr_get_metadata_list_size(kernels, &size))
    return 1;
  printf("%zu", size);
}
)";

// Kernels k0 to k7, which fall into more than one part. In `value`, NUMBER stands for the digit.
std::string eight_kernels(const std::string& value) {
  std::string text;
  for (const char digit : std::string_view("01234567")) {
    text += hip_kernel(fmt::format("k{}", digit), replace_all(value, "NUMBER", {&digit, 1}));
  }
  return text;
}

std::string project_with(std::string_view settings, std::string_view sources = "k.hip") {
  return fmt::format("archs: gfx90a\n{}targets:\n  k: {{kind: code_object, sources: {}, {}}}\n",
                     bare_hip, sources, settings);
}

bool has_parts(const Workspace& space, const std::string& file = code_file) {
  return contains(space.section(file, ".comment"), "kgen partitions");
}

size_t count_symbols(const Workspace& space, std::string_view start) {
  return starting_with(split(space.tool("llvm-nm", {"-j", code_file}), "\n"), start).size();
}

void edit_source(const Workspace& space, std::string_view from, std::string_view to) {
  REQUIRE(contains(space.read("k.hip"), from));
  space.write("k.hip", replace_all(space.read("k.hip"), from, to));
}

}  // namespace

TEST_CASE("partitions: an edit of one kernel regenerates one part") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    for (const std::string settings : {"partitions: 4", "partitions: 4, rdc: true"}) {
      CAPTURE(toolchain.name);
      CAPTURE(settings);
      const Workspace space(toolchain);
      space.write("other.hip", hip_kernel("other"));
      space.write("k.hip", "struct Pair { int a, b; };\n" + hip_kernel("first", "100") +
                               eight_kernels(R"(({ asm volatile("s_nop NUMBER"); )"
                                             R"(((Pair*)out)->b + "textNUMBER"[*out]; }))"));
      const Strings steps = space.make(project_with(settings, "[k.hip, other.hip]"));
      CHECK(starting_with(steps, "CODEGEN").size() == (contains(settings, "rdc") ? 4 : 8));
      CHECK(has_parts(space));
      CHECK(space.kernels(code_file).size() == 10);
      check_verifies(space);

      // It moves each asm, and takes the first numbers of strings, types and metadata.
      edit_source(space, "100",
                  R"(({ struct Pair { float x; }; ((Pair*)out)->x; }) + "new"[*out])");
      CHECK(starting_with(space.build(), "CODEGEN").size() == 1);
      check_equals_uncached(space);

      edit_source(space, "text5", "text!");
      const ProcessResult stale = try_verify(space, {"--no-build"});
      CHECK_FALSE(stale.ok());
      CHECK(starting_with(split(stale.output, "\n"), "  the ") ==
            Strings{"  the kernel 'k5' differs"});
    }
  }
}

TEST_CASE("partitions: variables and function pointers stay single") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    for (const std::string settings : {"optimize: 3", "optimize: 0", "rdc: true"}) {
      CAPTURE(toolchain.name);
      CAPTURE(settings);
      const Workspace space(toolchain);
      space.write(
          "k.hip",
          R"(#define DEVICE __attribute__((device))
DEVICE int visible[64] = {1};
static DEVICE int hidden[64];
static DEVICE const int table[64] = {2, 3};
template <int> DEVICE int instance[64] = {4};
DEVICE inline int& local() { static int state[64]; return state[1]; }
extern "C" DEVICE int hungry(int x) { asm volatile("" ::: "v99"); return x + 1; }
DEVICE int (*pointer)(int);
DEVICE const int* place;
)" +
              eight_kernels(
                  "visible[*out]++ + hidden[*out]++ + *(place = table) + instance<1>[*out]++ + "
                  "local()++ + NUMBER") +
              hip_kernel("takes", "(pointer = hungry, 0)") +
              hip_kernel("compares", "pointer == hungry") + hip_kernel("calls", "pointer(*out)"));
      space.make(project_with(fmt::format("partitions: 4, {}", settings)));
      CHECK(has_parts(space));
      for (const std::string name :
           {"visible", "_ZL6hidden", "_ZL5table", "_Z8instance", "_ZZ5localvE5state", "hungry"}) {
        CHECK_MESSAGE(count_symbols(space, name) == 1, name);
      }
      const std::vector<Kernel> kernels = read_code_object(space.read(code_file)).kernels;
      REQUIRE(kernels.size() == 11);
      CHECK(std::ranges::find(kernels, "calls", &Kernel::name)->vgprs >= 100);
    }
  }
}

TEST_CASE("partitions: the static variables of two sources stay apart") {
  const Workspace space;
  const std::string text = "static __attribute__((device)) int count;\n" + eight_kernels("++count");
  space.write("k.hip", text);
  space.write("other.hip", replace_all(text, "void k", "void other"));
  space.make(project_with("partitions: 3", "[k.hip, other.hip]"));
  CHECK(has_parts(space));
  CHECK(count_symbols(space, "_ZL5count") == 2);
}

TEST_CASE("partitions: the runtime finds every kernel, variable and printf format") {
  const Workspace space(current());
  space.write("counter.c", kernel_counter);
  space.must({"gcc", "counter.c", "-lamd_comgr", "-o", "counter"});
  space.write("k.hip", "#include <hip/hip_runtime.h>\n__constant__ int scale = 2;\n" +
                           eight_kernels(R"(printf("format NUMBER %d\n", scale))"));
  for (const std::string kind : {"hostcall", "buffered"}) {
    CAPTURE(kind);
    space.make(fmt::format(
        "archs: gfx90a\ntargets:\n  k: {{kind: host_object, sources: k.hip, partitions: 3, "
        "device_flags: -mprintf-kind={}}}\n",
        kind));
    const std::string code = space.unbundle("out/k.o", "gfx90a");
    CHECK(has_parts(space, code));
    CHECK(space.must({space.path("counter"), code}) == "8");
    CHECK_HAS(registered_by(space, {"out/k.o"}), "8 kernels");
    const std::string bytes = space.read(code);
    CHECK(ElfFile(bytes).notes().size() == 1);
    const CodeObject object = read_code_object(bytes);
    for (const Kernel& kernel : object.kernels) {
      CHECK_HAS(kernel.metadata, kind == "buffered" ? "hidden_printf_buffer" : "hidden_hostcall");
      CHECK_HAS(bytes, "format " + kernel.name.substr(1));
    }
    CHECK(object.printf_tables.size() == (kind == "buffered" ? 1 : 0));
  }
}

TEST_CASE("partitions: the back end's warnings and errors have their source lines") {
  const Workspace space(current());
  const std::string warns =
      "__attribute__((device, noinline, warning(\"slow\")))\n"
      "int slow(int* x) { return ++*x; }\n";
  space.write("k.hip", warns + hip_kernel("first", "100") + eight_kernels("NUMBER"));
  space.make(project_with("partitions: 4"));
  const auto before = space.output_hashes();

  edit_source(space, "100", "slow(out)");
  const ProcessResult warned = space.try_build();
  CHECK(warned.ok());
  CHECK_HAS(warned.output, "k.hip:3:");
  CHECK_FALSE(has_parts(space));
  // The bitcode stays as it is.
  edit_source(space, "int slow(",
              "_Pragma(\"clang diagnostic error \\\"-Wattribute-warning\\\"\")\nint slow(");
  CHECK_FALSE(space.try_build().ok());

  const std::string faulty = warns + hip_kernel("first", R"(({ asm volatile("s_wrong"); 1; }))");
  space.write("k.hip", faulty + eight_kernels("NUMBER"));
  const ProcessResult failed = space.try_build();
  CHECK_FALSE(failed.ok());
  CHECK_HAS(failed.output, "k.hip:3:");

  space.write("k.hip", warns + hip_kernel("first", "100") + eight_kernels("NUMBER"));
  space.build();
  CHECK(space.output_hashes() == before);

  space.write("k.hip", faulty + eight_kernels("NUMBER"));
  space.write("kgen.yaml", project_with("partitions: 4, rdc: true"));
  CHECK_HAS(space.try_build().output, "s_wrong");
}

TEST_CASE("partitions: a module that stays whole follows its edits") {
  for (const std::string settings : {"partitions: 4", "partitions: 4, rdc: true"}) {
    CAPTURE(settings);
    const Workspace space;
    space.write("data.bin", "1234");
    space.write("k.hip",
                hip_kernel("first", R"(({ asm volatile(".incbin \"../data.bin\""); 1; }))") +
                    eight_kernels("NUMBER + 100"));
    space.make(project_with(settings));
    CHECK_FALSE(has_parts(space));
    edit_source(space, "3 + 100", "200");
    check_follows(space);
    space.write("data.bin", "5678");
    check_follows(space);
  }
}

TEST_CASE("partitions: debug information stays valid") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    const Workspace space(toolchain);
    space.write(
        "k.hip",
        "static __attribute__((device)) int count;\n__attribute__((device)) int total;\n"
        "template <int (*F)(int)> __attribute__((device)) int apply(int x) { return F(x); }\n"
        "__attribute__((device)) int twice(int x) { return 2 * x; }\n" +
            eight_kernels("apply<twice>(++count) + total"));
    space.make(project_with("partitions: 3, debug: true"));
    CHECK(has_parts(space));
    CHECK_HAS(space.tool("llvm-dwarfdump", {"--verify", code_file}), "No errors");
    CHECK_HAS(space.tool("llvm-objdump", {"-dl", "--disassemble-symbols=k7", code_file}),
              "k.hip:12");
  }
}

TEST_CASE("partitions: a cache and a join give the bytes of a plain folder") {
  const Workspace space;
  const CompilerCache cache(true);
  space.write("k.hip", "#warning once\n" + eight_kernels("NUMBER + 100"));
  space.make(project_with("partitions: 4"), cache.option());
  space.remove("out");
  space.generate(cache.option());
  const std::string warm = space.try_build().output;
  CHECK_LACKS(warm, "PARTITION");
  CHECK(warm.find("warning: once") == warm.rfind("warning: once"));
  CHECK(has_parts(space));

  edit_source(space, "3 + 100", "200");
  check_follows(space);
  space.generate({"-B", "joined", "--join", "reference"});
  CHECK(starting_with(space.build({"-C", "joined"}), "CODEGEN").empty());
  CHECK(space.output_hashes("joined") == space.output_hashes());
}

TEST_CASE("partitions: the option cuts only heavy sources, and a key wins over it") {
  const Workspace space;
  space.write("k.hip", eight_kernels("NUMBER"));
  CHECK(starting_with(space.make(project_with("")), "PARTITION").empty());
  const auto whole = space.output_hashes();
  space.make(project_with(""), {"--partitions", "4"});
  CHECK(space.output_hashes() == whole);

  std::string heavy;
  for (int term = 0; term < 200; ++term) heavy += fmt::format("out[{}] * ", term);
  space.write("k.hip", eight_kernels(heavy + "NUMBER"));
  // Ninja's own run of kgen keeps the option.
  space.write("kgen.yaml", project_with("optimize: 1"));
  space.build();
  CHECK(has_parts(space));
  space.make(project_with("optimize: 1, partitions: 1"), {"--partitions", "4"});
  CHECK_FALSE(has_parts(space));
}

TEST_CASE("partitions: a bad number is refused, and an obstacle is named") {
  const Workspace space;
  space.write("k.hip", eight_kernels("NUMBER"));
  space.write("k.c", c_kernel("k"));
  for (const char* number : {"0", "-2", "257", "2.5", "many", "true"}) {
    const std::string message = space.refusal(project_with(fmt::format("partitions: {}", number)));
    CHECK_HAS(message, "kgen.yaml:4:");
    CHECK_HAS(message, fmt::format("'partitions' cannot be '{}'", number));
  }
  for (const char* number : {"0", "257", "many"}) {
    space.write("kgen.yaml", project_with(""));
    CHECK_HAS(space.try_generate({"--partitions", number}).output, "error: --partitions");
  }
  const auto warning = [&](std::string_view settings, std::string_view source = "k.hip") {
    space.write("kgen.yaml", project_with(fmt::format("partitions: 2, {}", settings), source));
    return space.generate();
  };
  CHECK_HAS(warning("device_flags: -ffast-math"), "without partitions: '-ffast-math'");
  CHECK_HAS(warning("minimize: true"), "without partitions: 'minimize'");
  CHECK_HAS(warning("pipeline: lto"), "without partitions: its link");
  CHECK_HAS(warning("", "k.c"), "without partitions: it is not HIP");
  CHECK_LACKS(warning(""), "warning");
}

}  // namespace kgen::test
