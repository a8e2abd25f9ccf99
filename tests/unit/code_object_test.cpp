// Reading ELF files and code objects that clang made, and holding them to limits.
#include "rules/amdgpu/code_object.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstring>

#include "rules/amdgpu/elf.h"
#include "rules/amdgpu/limits.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "tests/support/device_code.h"

using namespace kgen;
using namespace kgen::test;
using doctest::Contains;

namespace {

constexpr std::string_view heavy_kernel = R"(
__attribute__((reqd_work_group_size(128, 1, 1))) kernel void heavy(int index) {
  volatile local char shared[4096];
  volatile int stack[100];
  shared[index] = stack[index];
  __asm volatile("" ::: "v39", "a7");
})";

ElfSymbol symbol_named(const std::vector<ElfSymbol>& symbols, std::string_view name) {
  const auto symbol = std::ranges::find(symbols, name, &ElfSymbol::name);
  REQUIRE(symbol != symbols.end());
  return *symbol;
}

}  // namespace

TEST_CASE("sections and symbols are read, also past 65,280 sections") {
  const Folder folder;
  std::string source;
  for (int index = 0; index < 66000; ++index) source += fmt::format(".section s{}\n", index);
  folder.write("a.s", source + R"(.section last,"a"
    .weak item
    .protected item
    .type item,@object
    .size item,3
    .globl missing
    .ascii "ab"
    item: .ascii "cde")");
  const std::string bytes = compile_device_code(folder, "gfx90a", {"-w", "-c", "a.s"}, "a.o");
  const ElfFile file(bytes);
  CHECK(std::string(file.section("last").value()) == "abcde");
  CHECK_FALSE(file.section("absent"));
  CHECK(file.dynamic_symbols().empty());
  CHECK_FALSE(symbol_named(file.symbols(), "missing").defined);

  const ElfSymbol item = symbol_named(file.symbols(), "item");
  CHECK(item.defined);
  CHECK(std::string(item.section) == "last");
  CHECK(item.type == STT_OBJECT);
  CHECK(item.binding == STB_WEAK);
  CHECK(item.visibility == STV_PROTECTED);
  CHECK(item.value == 2);
  CHECK(item.size == 3);
  Elf64_Sym entry{};
  std::memcpy(&entry, &bytes[item.entry_offset], sizeof entry);
  CHECK(entry.st_size == 3);

  const CodeObject object = read_code_object(bytes);
  CHECK_FALSE(object.target);
  CHECK(object.kernels.empty());
}

TEST_CASE("a kernel's figures are read from each code object version") {
  const Folder folder;
  folder.write("k.cl", heavy_kernel);
  for (const TestToolchain& toolchain : both_toolchains()) {
    for (const int version : {4, 5, 6}) {
      const CodeObject object = read_code_object(compile_device_code(
          folder, "gfx90a:xnack-", {"k.cl", fmt::format("-mcode-object-version={}", version)}, "k",
          toolchain));
      CHECK(object.version == version);
      CHECK(object.target.value().text() == "gfx90a:xnack-");
      REQUIRE(object.kernels.size() == 1);
      const Kernel& kernel = object.kernels[0];
      CHECK(kernel.name == "heavy");
      CHECK(kernel.descriptor == "heavy.kd");
      CHECK(kernel.vgprs == 48);
      CHECK(kernel.agprs == 8);
      CHECK(kernel.lds == 4096);
      CHECK(kernel.scratch >= 400);
      CHECK(kernel.wavefront_size == 64);
      CHECK(kernel.max_workgroup_size == 128);
      CHECK(contains(folder.must({toolchain.tool("llvm-readelf"), "--dyn-syms", "k"}),
                     fmt::format(" {} FUNC", kernel.code_size.value())));
    }
  }
}

TEST_CASE("spills of both kinds of register are counted") {
  const Folder folder;
  folder.write("k.cl",
               "kernel void k(volatile global int* p) { volatile int x = p[1]; p[0] = x; }");
  const CodeObject object =
      read_code_object(compile_device_code(folder, "gfx900", {"k.cl", "-O0"}, "k"));
  long long listed = 0;
  for (const std::string& line :
       split(folder.must({current().tool("llvm-readelf"), "--notes", "k"}), "\n")) {
    if (contains(line, "_spill_count:")) listed += parse_integer(split(line, " ").back()).value();
  }
  CHECK(listed > 0);
  CHECK(object.kernels.at(0).spills == listed);
}

TEST_CASE("every note of a linked file is read") {
  const Folder folder;
  const std::string shared = "__attribute__((weak)) kernel void both() {}\n";
  folder.write("a.cl", shared + "kernel void a() {}");
  folder.write("b.cl", shared + "kernel void b() {}");
  folder.write("exports", "{ global: *.kd; local: *; };");
  std::string bytes = compile_device_code(
      folder, "gfx90a", {"a.cl", "b.cl", "-Wl,--version-script=exports,--strip-all"}, "k");
  Strings names;
  for (const Kernel& kernel : read_code_object(bytes).kernels) {
    names.push_back(kernel.name);
    CHECK_FALSE(kernel.code_size);
  }
  CHECK(join(names, " ") == "both a b");

  bytes.replace(bytes.rfind("--gfx90a"), 8, "--gfx908");
  CHECK_THROWS_WITH_AS(read_code_object(bytes), Contains("gfx90a and gfx908"), Failure);
}

TEST_CASE("a damaged file is read or refused, and nothing worse") {
  const Folder folder;
  folder.write("k.cl", heavy_kernel);
  const std::string bytes = compile_device_code(folder, "gfx90a", {"k.cl"}, "k");
  CHECK_THROWS_WITH_AS(read_code_object("text"), "not an ELF file", Failure);
  CHECK_THROWS_WITH_AS(read_code_object(read_file(kgen_program())), Contains("AMDGPU"), Failure);
  CHECK_THROWS_WITH_AS(read_code_object(bytes.substr(0, bytes.size() - 1)), Contains("damaged"),
                       Failure);
  int refused = 0;
  for (size_t offset = 0; offset < bytes.size(); offset += 3) {
    std::string damaged = bytes;
    damaged[offset] = static_cast<char>(~damaged[offset]);
    try {
      read_code_object(damaged);
    } catch (const Failure&) {
      ++refused;
    }
  }
  CHECK(refused > 0);
}

TEST_CASE("only C++ names are demangled") {
  CHECK(demangle("_Z4gemmIfEvPT_") == "void gemm<float>(float*)");
  CHECK(demangle("f") == "f");
  CHECK(demangle("_Z!") == "_Z!");
}

TEST_CASE("one failure lists every exceeded limit") {
  const CodeObject object{
      .kernels = {{.name = "_Z1aPf", .vgprs = 65, .sgprs = 20, .lds = 128},
                  {.name = "b", .vgprs = 64, .sgprs = 21, .scratch = 16, .spills = 2}}};
  CHECK_NOTHROW(check_limits(object, "gfx90a", {{"vgprs", 65}, {"lds", 128}}));
  CHECK_THROWS_WITH_AS(check_limits(object, "gfx90a", {{"vgprs", 64}}),
                       "kernel 'a(float*)' on gfx90a: vgprs is 65, over the limit of 64", Failure);
  CHECK_THROWS_WITH_AS(
      check_limits(object, "gfx942", {{"sgprs", 20}, {"lds", 0}, {"scratch", 8}, {"spills", 0}}),
      "4 limits are exceeded:\n"
      "  kernel 'a(float*)' on gfx942: lds is 128 bytes, over the limit of 0\n"
      "  kernel 'b' on gfx942: scratch is 16 bytes, over the limit of 8\n"
      "  kernel 'b' on gfx942: sgprs is 21, over the limit of 20\n"
      "  kernel 'b' on gfx942: spills is 2, over the limit of 0",
      Failure);
  CHECK_THROWS_WITH_AS(check_limits({}, "gfx90a", {{"vgpr", 1}}), "unknown limit 'vgpr'", Failure);
}
