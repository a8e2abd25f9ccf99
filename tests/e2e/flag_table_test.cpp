// Flags of real builds mean in every pipeline what they mean to the plain clang command.
#include <fmt/format.h>

#include "generator/graph/outputs_json.h"
#include "rules/amdgpu/code_object.h"
#include "rules/amdgpu/elf.h"
#include "tests/e2e/build_contents.h"
#include "tests/e2e/shortcuts.h"

namespace kgen::test {
namespace {

constexpr std::string_view source = R"(
extern "C" __attribute__((device)) float __ocml_sin_f32(float);
extern "C" __attribute__((global)) void k(float* a, char c, int n) {
  for (int i = 0; i < 4; ++i) a[i] = __ocml_sin_f32(a[n]) * a[i + 9] + a[i + 5] / 3 + c;
  if (__builtin_amdgcn_workitem_id_x() < 5) __atomic_fetch_add(a, 1.0f, __ATOMIC_RELAXED);
}
int on_the_host(int* a, int n) { return a[n] + n; }
)";

struct Row {
  // As a list in YAML.
  std::string flags;
  std::string key = "flags";
  std::string arch = "gfx1030";
};

const std::vector<Row>& rows() {
  static const std::vector<Row> table{
      {"-O3"},
      // Sanitizers and profiles.
      {"-fsanitize=address", "flags", "gfx90a:xnack+"},
      {"-fsanitize=address, -fno-sanitize=address", "flags", "gfx90a:xnack+"},
      {"-Xarch_device, -fsanitize=address", "flags", "gfx90a:xnack+"},
      {"-Xarch_host, -fsanitize=address"},
      {"-fsanitize=undefined", "host_flags"},
      {"-fsanitize=thread", "host_flags"},
      {"-fprofile-instr-generate, -fcoverage-mapping", "host_flags"},
      // LTO.
      {"-flto"},
      {"-flto=thin"},
      {"-flto, -fno-lto"},
      {"-foffload-lto"},
      // Arithmetic.
      {"-ffast-math"},
      {"-ffast-math, -fno-fast-math"},
      {"-ffast-math, -fno-finite-math-only"},
      {"-ffinite-math-only"},
      {"-funsafe-math-optimizations"},
      {"-funsafe-math-optimizations, -fno-unsafe-math-optimizations"},
      {"-freciprocal-math"},
      {"-fapprox-func"},
      {"-fno-signed-zeros"},
      {"-ffp-contract=off"},
      {"-ffp-contract=fast"},
      {"-ffp-model=precise"},
      {"-fgpu-flush-denormals-to-zero"},
      {"-fno-hip-fp32-correctly-rounded-divide-sqrt"},
      {"-munsafe-fp-atomics", "flags", "gfx90a"},
      {"-funsigned-char"},
      {"-fwrapv"},
      // The shape of waves and workgroups.
      {"-mwavefrontsize64"},
      {"-mwavefrontsize64, -mno-wavefrontsize64"},
      {"-Xarch_gfx1030, -mwavefrontsize64"},
      {"-Xarch_gfx90a, -mcumode"},
      {"-mcumode"},
      {"-mtgsplit", "flags", "gfx90a"},
      {"--gpu-max-threads-per-block=256"},
      // Optimisation.
      {"-O1"},
      {"-O2"},
      {"-Os"},
      {"-Xarch_device, -O1"},
      {"-fno-slp-vectorize"},
      {"-ffunction-sections, -fdata-sections"},
      // Remarks.
      {"-Rpass-analysis=kernel-resource-usage"},
      {"-Rpass=inline"},
      {"-Rpass-missed=regalloc"},
      // Hardening.
      {"-fstack-protector-strong"},
      {"-fstack-clash-protection"},
      {"-fcf-protection=full", "host_flags"},
      {"-D_FORTIFY_SOURCE=2, -D_GLIBCXX_ASSERTIONS"},
      {"-ftrivial-auto-var-init=zero"},
      {"-fno-omit-frame-pointer"},
      // Debug formats.
      {"-g"},
      {"-gline-tables-only"},
      {"-gdwarf-4"},
      {"-g, -gz"},
      {"-g, -g0"},
      // LLVM's own options, however they arrive.
      {"-mllvm, -amdgpu-kernarg-preload-count=2", "flags", "gfx942"},
      {"-Xarch_device, -mllvm=-amdgpu-kernarg-preload-count=2", "flags", "gfx942"},
      {"'@$(source_dir)/preload.rsp'", "flags", "gfx942"},
      {"--config=$(source_dir)/preload.rsp", "flags", "gfx942"},
      {"-mllvm, -amdgpu-early-inline-all=true, -mllvm, -amdgpu-function-calls=false"},
      {"-mllvm, -enable-post-misched=0", "device_flags"},
      // Hosts.
      {"-march=x86-64-v3", "host_flags"},
      {"--target=aarch64-linux-gnu", "host_flags"}};
  return table;
}

// What a flag can change in a code object, apart from the instructions.
std::string properties_of(const std::string& bytes) {
  const std::vector<Kernel> kernels = read_code_object(bytes).kernels;
  const Kernel& kernel = *std::ranges::find(kernels, "k", &Kernel::name);
  const ElfFile file(bytes);
  const auto symbols = file.dynamic_symbols();
  const std::string_view descriptor =
      file.content_of(*std::ranges::find(symbols, "k.kd", &ElfSymbol::name));
  constexpr size_t preload_offset = 58;
  const std::string_view lines = file.section(".debug_line").value_or("");
  return fmt::format("wave {} cu {} group {} preload {} lines {} zlib {} asan {}",
                     kernel.wavefront_size, kernel.cu_mode, kernel.max_workgroup_size,
                     static_cast<int>(descriptor.at(preload_offset)), !lines.empty(),
                     lines.starts_with(std::string_view("\1\0\0\0\0\0\0\0", 8)),
                     contains(bytes, "__asan_report"));
}

std::string kernel_code(const std::string& bytes) {
  const ElfFile file(bytes);
  const auto symbols = file.dynamic_symbols();
  return std::string(file.content_of(*std::ranges::find(symbols, "k", &ElfSymbol::name)));
}

void check_rows(const TestToolchain& toolchain, const std::vector<Row>& table,
                const Strings& options) {
  const Workspace space(toolchain);
  space.write("k.hip", launch_declarations + std::string(source));
  space.write("preload.rsp", "-mllvm\n-amdgpu-kernarg-preload-count=2\n");
  std::string yaml = "archs: gfx1030\ndefaults: {flags: -nogpuinc}\ntargets:\n";
  Strings plain;
  for (size_t index = 0; index < table.size(); ++index) {
    const Row& row = table[index];
    for (const auto& [name, setting] :
         {std::pair("direct", "rdc: false"), std::pair("rdc", "rdc: true"),
          std::pair("lto", "pipeline: lto"), std::pair("merged", "pipeline: merged")}) {
      yaml += fmt::format(
          "  {}{}: {{kind: static_library, sources: k.hip, archs: '{}', {}, {}: [{}]}}\n", name,
          index, row.arch, setting, row.key, row.flags);
    }
    append(plain, {fmt::format("direct{}", index), fmt::format("rdc{}", index)});
  }
  space.make(yaml, options);
  const ProcessResult result = try_verify(space, plain);
  CHECK_MESSAGE(result.ok(), result.output);

  // Clang has no such pipelines as the other two, so they are held to the two that it has.
  std::map<std::string, std::string> code;
  for (const ListedOutput& output : read_outputs_json(space.path("out")).outputs) {
    code[output.target] = space.read("out/" + output.code_objects.at(0).path);
  }
  for (size_t index = 0; index < table.size(); ++index) {
    CAPTURE(table[index].flags);
    const auto of = [&](const char* name, size_t row) {
      return code.at(name + std::to_string(row));
    };
    CHECK(properties_of(of("lto", index)) == properties_of(of("rdc", index)));
    CHECK(properties_of(of("merged", index)) == properties_of(of("direct", index)));
    if (contains(of("rdc", index), "__asan_report")) continue;
    CHECK((kernel_code(of("lto", index)) == kernel_code(of("rdc", index))));
    // When to inline matters less to a pipeline that optimises twice.
    if (table[index].arch != table[0].arch || contains(table[index].flags, "inline")) continue;
    const auto changes_code = [&](const char* name) {
      return kernel_code(of(name, index)) != kernel_code(of(name, 0));
    };
    if (changes_code("direct") && changes_code("rdc")) CHECK(changes_code("merged"));
  }
}

TEST_CASE("the flags of real builds give the plain command's code in every pipeline") {
  REQUIRE(rows().size() >= 60);
  check_rows(current(), rows(), {});
}

TEST_CASE("so do they under the new offload driver") {
  const Folder tools;
  tools.write_program("clang", fmt::format(R"(#!/bin/sh
case " $* " in *" hip "* | *" --hip-link "*) exec {0} --offload-new-driver "$@" ;; esac
exec {0} "$@"
)",
                                           current().tool("clang")));
  check_rows(current(),
             {{"-O3"},
              {"-ffast-math"},
              {"-mwavefrontsize64"},
              {"-g, -gz"},
              {"-O1"},
              {"-Xarch_device, -mllvm=-amdgpu-kernarg-preload-count=2", "flags", "gfx942"}},
             {"--tool", "clang=" + tools.path("clang"), "--llvm-path", current().llvm_root});
}

TEST_CASE("a flag that cannot be honoured is refused where it is written") {
  const Workspace space(current());
  space.write("a.hip", hip_kernel("a"));
  space.write("b.hip", hip_kernel("b"));
  space.write("rdc.rsp", "-fgpu-rdc\n");
  const auto refusal = [&](const std::string& setting, const std::string& flags) {
    return space.refusal(fmt::format(
        "archs: gfx90a:xnack+\ntargets:\n  k:\n    kind: code_object\n    {}\n    sources:\n"
        "      - a.hip\n      - {{path: b.hip, flags: [{}]}}\n",
        setting, flags));
  };
  for (const std::string setting : {"rdc: true", "pipeline: lto", "pipeline: merged"}) {
    CAPTURE(setting);
    for (const std::string flags :
         {"-mllvm, -enable-misched=0", "-Xarch_device, -mllvm=-enable-misched=0",
          "-Rpass-analysis=kernel-resource-usage"}) {
      CHECK_HAS(refusal(setting, flags), "kgen.yaml:8:31: error: code is generated after");
    }
  }
  CHECK_HAS(refusal("pipeline: merged", "-fsanitize=address"),
            "kgen.yaml:8:31: error: code is generated after");
  CHECK_HAS(refusal("rdc: false", "-fno-such-flag"), "kgen.yaml:8:31: error: clang refuses");
  CHECK_HAS(refusal("rdc: false", "'@$(source_dir)/rdc.rsp'"),
            "kgen.yaml:8:31: error: clang refuses");
}

}  // namespace
}  // namespace kgen::test
