#include "rules/toolchain/hip.h"

#include <fmt/format.h>

#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/toolchain/device_libraries.h"
#include "rules/toolchain/probe.h"

namespace kgen {
namespace {

constexpr std::string_view version_header = "include/hip/hip_version.h";
// Where clang reads the version from.
constexpr std::array<std::string_view, 2> version_files{"share/hip/version", "bin/.hipVersion"};

constexpr std::string_view hip_trial_source = R"(
#include <hip/hip_runtime.h>
__global__ void trial(float* data) {
  __syncthreads();
  data[threadIdx.x] = sqrtf(data[blockIdx.x * blockDim.x]) + warpSize;
}
)";

Version read_version(const std::string& root) {
  const std::string header = try_read_file(join_path(root, version_header)).value_or("");
  const auto number = [&](std::string_view part) {
    const std::string label = fmt::format("define HIP_VERSION_{}", part);
    return static_cast<int>(parse_integer(text_after(header, label)).value_or(0));
  };
  return {number("MAJOR"), number("MINOR"), number("PATCH")};
}

void locate_runtime(ProbeLog& log, HipSdk& hip) {
  const Strings folders = hip.root.empty() ? Strings() : library_folders(log, hip.root);
  for (const std::string& folder : folders) {
    const std::string path = join_path(folder, "libamdhip64.so");
    if (!log.has_file(path)) continue;
    hip.runtime = path;
    return;
  }
  // A wheel can hold no symbolic link, so the library goes only by its soname.
  if (is_wheel_root(hip.root)) {
    const Strings versions = log.matches(join_path(hip.root, "lib"), "libamdhip64.so.[0-9]*");
    if (!versions.empty()) {
      hip.runtime = versions[0];
      return;
    }
  }
  hip.runtime_problem = {
      "cannot find the HIP runtime: there is no " +
          (folders.empty() ? "ROCm root" : "libamdhip64.so in " + join(folders, ", ")),
      "install it (libamdhip64-dev on Debian), or pass --rocm-path with an SDK that has it"};
}

std::optional<Problem> shadowing_problem(const HipSdk& hip, const Strings& include_dirs) {
  for (const std::string& folder : include_dirs) {
    const std::string header = join_path(folder, "hip/hip_runtime.h");
    if (!is_file(header)) continue;
    if (real_path(header) == real_path(hip_header_of(hip.root))) break;
    return Problem{fmt::format("the HIP headers in '{}' hide those of '{}'", folder, hip.root),
                   fmt::format("remove them, or pass --rocm-path={}", parent_of(folder))};
  }
  return std::nullopt;
}

}  // namespace

HipSdk locate_hip(ProbeLog& log, const Sdk& sdk) {
  HipSdk hip{.root = sdk.hip_root};
  locate_runtime(log, hip);
  if (hip.root.empty() || !log.has_file(hip_header_of(hip.root))) {
    hip.problem = {"cannot find the HIP headers: there is no include/hip/hip_runtime.h in " +
                       join(sdk.tried, ", "),
                   "install them (libamdhip64-dev on Debian), or pass --rocm-path with the folder "
                   "that holds include/hip"};
    return hip;
  }
  hip.version = read_version(hip.root);
  hip.flags = {"--rocm-path=" + hip.root};
  // Clang searches the SDK last, after a distribution's HIP. /usr/include itself must stay behind
  // the C++ library, which reaches it by #include_next.
  const std::string include = join_path(hip.root, "include");
  if (real_path(include) != "/usr/include") append(hip.flags, {"-isystem", include});
  // Without a version file clang assumes HIP 3.5, and leaves out its own wrapper header.
  if (std::ranges::none_of(version_files, [&](std::string_view file) {
        return log.has_file(join_path(hip.root, file));
      })) {
    hip.flags.push_back("--hip-version=" + version_text(hip.version));
  }
  return hip;
}

void watch_hip(ProbeLog& log, const HipSdk& hip) {
  if (hip.root.empty()) return;
  log.observe(hip_header_of(hip.root));
  log.observe(join_path(hip.root, version_header));
  for (const std::string_view file : version_files) log.observe(join_path(hip.root, file));
  if (!hip.runtime.empty()) log.observe(hip.runtime);
}

bool needs_wavefront_mend(const HipSdk& hip, const Compiler& compiler) {
  return !hip.problem && hip.version[0] < 7 && !compiler.defines_wavefront_size;
}

// The builtin exists just where the wavefront is 32 lanes wide, so one definition follows the chip
// and -mwavefrontsize64, and gives the host pass 64, as compilers that define the macro do.
std::string wavefront_mend() {
  return "-D__AMDGCN_WAVEFRONT_SIZE=(__has_builtin(__builtin_amdgcn_ballot_w32)?32:64)";
}

HipTrial try_hip(const HipSdk& hip, const DeviceLibraries& libraries, const Compiler& compiler) {
  Strings flags = trial_flags(libraries, compiler);
  append(flags, hip.flags);
  flags.emplace_back("-v");
  const auto [process, module] = compile_to_ir(compiler.path, flags, hip_trial_source);
  HipTrial trial{.include_dirs = include_dirs_in(process.output),
                 .sought_dirs = absent_include_dirs_in(process.output),
                 .gcc_installation = gcc_installation_in(process.output)};
  append(trial.sought_dirs, trial.include_dirs);
  const std::string headers =
      fmt::format("the HIP {}.{} headers in '{}'", hip.version[0], hip.version[1], hip.root);
  const Strings undefined = libraries.problem ? Strings() : undefined_symbols_in(module);
  trial.problem = shadowing_problem(hip, trial.include_dirs);
  trial.conclusive = !trial.problem && process.ok();
  if (trial.problem) return trial;
  if (!process.ok()) {
    const std::string error = first_error(process);
    trial.problem = {
        fmt::format("clang {} cannot compile {}: {}", compiler.version[0], headers, error),
        contains(error, "'cmath'") || contains(error, "'cstdlib'")
            ? "install the C++ library's headers for the newest GCC here (libstdc++-N-dev on "
              "Debian), or name another GCC with --gcc-install-dir in the project's 'flags'"
            : "pass --rocm-path and --llvm-path with an SDK and an LLVM of about the same age"};
  } else if (!undefined.empty()) {
    trial.problem = {
        fmt::format("{} do not match the device libraries in '{}': they call {}, which the "
                    "libraries do not define",
                    headers, libraries.folder, join(undefined, ", ")),
        "pass --rocm-path and --device-lib-path with parts of the same ROCm release"};
  }
  return trial;
}

}  // namespace kgen
