#include "generator/cli/starter.h"

#include <fmt/format.h>

#include "generator/graph/outputs_json.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/base/scratch_folder.h"
#include "rules/toolchain/probe.h"

namespace kgen {

constexpr std::array<Starter, 5> starters{
    Starter{"hip", "saxpy.hip", R"(#include <hip/hip_runtime.h>

extern "C" __global__ void saxpy(float a, const float* x, float* y, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] += a * x[i];
}
)",
            true, true},
    Starter{"opencl", "saxpy.cl",
            R"(kernel void saxpy(float a, global const float* x, global float* y, uint count) {
  const size_t i = get_global_id(0);
  if (i < count) y[i] += a * x[i];
}
)",
            true},
    Starter{"c", "saxpy.c", R"(__attribute__((amdgpu_kernel))
void saxpy(float a, const float* x, float* y, unsigned count) {
  const unsigned i = __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() +
                     __builtin_amdgcn_workitem_id_x();
  if (i < count) y[i] += a * x[i];
}
)"},
    Starter{"c++", "store.cpp",
            "extern \"C\" __attribute__((amdgpu_kernel)) void store(int* out) { *out = 1; }\n"},
    Starter{"asm", "halt.s", ".text\n.globl halt\nhalt:\n  s_endpgm\n"}};

std::string Starter::project_text(const Strings& archs) const {
  return fmt::format(
      "# Build with `kgen && ninja`. `kgen doctor` lists the architectures that can be built.\n"
      "archs: [{}]\n\ntargets:\n  {}:\n    kind: code_object\n    sources: [{}]\n",
      join(archs, ", "), stem_of(file), file);
}

std::optional<Problem> Starter::problem(const Toolchain& toolchain) const {
  for (const Tool tool : {Tool::clang, Tool::lld}) {
    if (toolchain.program(tool).problem) return toolchain.program(tool).problem;
  }
  if (needs_hip && toolchain.hip.problem) return toolchain.hip.problem;
  return needs_device_libraries ? toolchain.device_libraries.problem : std::nullopt;
}

Strings Starter::buildable_archs(const Toolchain& toolchain) const {
  if (problem(toolchain)) return {};
  const bool takes_generic =
      has(toolchain.code_object_versions, 6) &&
      (!needs_device_libraries || has(toolchain.device_libraries.code_object_versions, 6));
  Strings archs;
  for (const Chip& chip : toolchain.chips) {
    if ((chip.has_device_library || !needs_device_libraries) &&
        (takes_generic || !chip.name.ends_with("-generic"))) {
      archs.push_back(chip.name);
    }
  }
  // By generation, with the generic targets last.
  std::ranges::sort(archs, {},
                    [](const std::string& arch) { return std::pair(arch.size(), arch); });
  return archs;
}

Strings Starter::usual_archs(const Toolchain& toolchain) const {
  const Strings buildable = buildable_archs(toolchain);
  Strings archs{"gfx90a", "gfx942", "gfx1030", "gfx1100"};
  std::erase_if(archs, [&](const std::string& arch) { return !has(buildable, arch); });
  if (archs.empty() && !buildable.empty()) archs.push_back(buildable.back());
  return archs;
}

StarterTrial try_starter(const Starter& starter, const Toolchain& toolchain, const Strings& archs) {
  if (std::optional<Problem> problem = starter.problem(toolchain)) return {{}, problem};
  if (!find_program("ninja")) {
    return {{}, Problem{"cannot find ninja in PATH", "install it (ninja-build on Debian)"}};
  }
  const ScratchFolder folder;
  write_file(folder.path() + "/kgen.yaml", starter.project_text({}));
  write_file(join_path(folder.path(), starter.file), starter.source);
  Strings generate{own_program_path(), "-Bout", "--regenerate", "--arch=" + join(archs, ",")};
  append(generate, toolchain.pinned_arguments);
  for (const Strings& command : {generate, Strings{"ninja", "-C", "out"}}) {
    const ProcessResult result =
        run_process(command, {.folder = folder.path(), .environment = {"NO_COLOR=1"}});
    if (result.ok()) continue;
    const std::string_view message = text_after(result.output, "error: ");
    return {{},
            Problem{std::string(message.empty() ? trim(result.output) : message),
                    std::string(text_after(result.output, "hint: "))}};
  }
  StarterTrial trial;
  for (const ListedOutput& output : read_outputs_json(folder.path() + "/out").outputs) {
    trial.built.push_back(output.target_id);
  }
  return trial;
}

}  // namespace kgen
