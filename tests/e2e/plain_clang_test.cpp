// The shortcuts give the bytes of --plain, and that gives the machine code of one clang call.
#include "tests/e2e/shortcuts.h"

namespace kgen::test {
namespace {

constexpr std::string_view real_source = R"(#include <hip/hip_runtime.h>
#include <cassert>
#include <vector>
__device__ float bias = 2;
template <int N> __device__ float power(float x) {
  float result = 1;
  for (int i = 0; i < N; ++i) result = result * x + bias;
  return result;
}
__global__ void smooth(float* data, int count) {
  __shared__ float tile[64];
  tile[threadIdx.x] = data[blockIdx.x * 64 + threadIdx.x];
  __syncthreads();
  for (int i = 0; i < count; ++i) data[i] = sinf(tile[63 - threadIdx.x]) * power<5>(data[i]) / 3;
}
void launch(std::vector<float*> buffers) {
  assert(!buffers.empty());
  for (float* buffer : buffers) smooth<<<1, 64>>>(buffer, 8);
}
)";

// Needs no header, so that a compile takes a twentieth of the time.
constexpr std::string_view bare_source = R"(
__attribute__((device)) float scale(float x, int n) { return n > 3 ? x / 7 * x + n : x * x - 2; }
extern "C" __attribute__((global)) void k(float* a, const float* b, int n) {
  for (int i = 0; i < 16; ++i) a[i] = scale(b[i], n) * b[i + 1] + a[i + n];
  if (__builtin_amdgcn_workitem_id_x() < 5) __atomic_fetch_add(a, 1.0f, __ATOMIC_RELAXED);
}
)";

// Only a large source has its front and back end run apart.
std::string heavy(std::string_view source) {
  return std::string(source) + std::string(20'000, '\n');
}

void run_clang(const Workspace& space, Strings arguments) {
  arguments.insert(arguments.begin(), {"-x", "hip", "-O3", "--offload-arch=gfx90a:xnack-"});
  append(arguments, space.toolchain.hip_flags);
  append(arguments, space.toolchain.device_library_flags);
  space.tool("clang", arguments);
}

// An offset to a variable moves with the length of the CUID's symbol, so a number is left out.
std::string instructions(const Workspace& space, const std::string& file) {
  std::string text;
  for (const std::string& line :
       split(space.tool("llvm-objdump", {"-d", "--no-leading-addr", "--no-show-raw-insn", file}),
             "\n")) {
    if (!line.starts_with('\t') && !line.starts_with(' ')) continue;
    const std::string code(trim(line.substr(0, line.find("//"))));
    text += (code.starts_with("s_add_u32") ? code.substr(0, code.rfind(',')) : code) + "\n";
  }
  REQUIRE(text.size() > 200);
  return text;
}

}  // namespace

TEST_CASE("a host object has the device and host code of the ordinary clang call") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace space(toolchain);
    space.write("k.hip", heavy(real_source));
    space.write("twin.hip", space.read("k.hip"));
    const Strings steps = space.make(
        "archs: gfx90a:xnack-\ntargets:\n  k: {kind: host_object, per_source: true, sources: "
        "'*.hip'}\n");
    CHECK(!has(used_by(space, "k.hip"), "none"));
    CHECK(starting_with(steps, "CODEGEN").size() == 4);
    space.generate({"--plain", "-B", "plain"});
    CHECK(starting_with(space.build({"-C", "plain"}), "PCH").empty());
    CHECK(space.output_hashes() == space.output_hashes("plain"));

    run_clang(space, {"-fPIC", "-c", "k.hip", "-o", "one.o"});
    CHECK(instructions(space, space.unbundle("out/k.o", "gfx90a:xnack-")) ==
          instructions(space, space.unbundle("one.o", "gfx90a:xnack-")));
    CHECK(space.section("out/k.o", ".text") == space.section("one.o", ".text"));
  }
}

TEST_CASE("rdc gives the machine code of clang's own -fgpu-rdc") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    CAPTURE(toolchain.name);
    const Workspace space(toolchain);
    space.write("k.hip", bare_source);
    space.make(
        "archs: gfx90a:xnack-\ntargets:\n  k: {kind: code_object, rdc: true, sources: k.hip, "
        "flags: -nogpuinc}\n");
    run_clang(space, {"-nogpuinc", "-fgpu-rdc", "--cuda-device-only", "--no-gpu-bundle-output",
                      "k.hip", "-o", "one.hsaco"});
    CHECK(instructions(space, "out/gfx90a-xnack-/k.hsaco") == instructions(space, "one.hsaco"));
    CHECK(space.target_id("out/gfx90a-xnack-/k.hsaco") == "gfx90a:xnack-");
  }
}

TEST_CASE("an edit that leaves a large source's bitcode alone stops after the front end") {
  const Workspace space;
  space.write("k.hip", heavy(bare_source));
  space.make(
      "archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: k.hip, flags: -nogpuinc}\n");
  space.write("k.hip", heavy(bare_source) + "int on_the_host() { return 1; }\n");
  CHECK(space.build() == Strings{"HIP gfx90a k.hip"});
  space.write("k.hip", heavy(bare_source) + hip_kernel("more"));
  CHECK(space.build() == Strings{"CODEGEN gfx90a k.hip", "HIP gfx90a k.hip", "LLD gfx90a k.hip"});
}

TEST_CASE("an error that only code generation finds points at the source") {
  const Workspace space;
  space.write("k.hip", heavy("extern \"C\" __attribute__((global)) void k() {\n  asm "
                             "volatile(\"v_no_such_thing\");\n}\n"));
  space.write(
      "kgen.yaml",
      "archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: k.hip, flags: -nogpuinc}\n");
  space.generate();
  const ProcessResult result = space.try_build();
  CHECK_FALSE(result.ok());
  CHECK_HAS(result.output, "k.hip:2:");
}

}  // namespace kgen::test
