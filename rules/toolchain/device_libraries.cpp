#include "rules/toolchain/device_libraries.h"

#include <fmt/format.h>

#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/toolchain/layouts.h"
#include "rules/toolchain/probe.h"

namespace kgen {
namespace {

constexpr std::string_view abi_prefix = "oclc_abi_version_";

constexpr std::string_view trial_source = R"(
#pragma clang force_cuda_host_device begin
extern "C" {
float __ocml_sin_f32(float), __ocml_exp_f32(float), __ocml_sqrt_f32(float);
unsigned long __ockl_get_local_size(unsigned);
void __atomic_work_item_fence(unsigned, int, int);
}
#pragma clang force_cuda_host_device end
__attribute__((device, used)) float trial(float x) {
  __atomic_work_item_fence(0, 5, 1);
  return __ocml_sin_f32(x) + __ocml_exp_f32(x) + __ocml_sqrt_f32(x) + __ockl_get_local_size(0);
}
)";

// Libraries that LLVM 22 or 23 no longer links, each with the symbol that older SDKs need of it.
// With these settings the maths library is right under any flags: whether denormals are flushed or
// not, and however exact a square root must be.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> dropped_libraries{
    {{"hip", "__atomic_work_item_fence"},
     {"oclc_daz_opt_off", "__oclc_daz_opt"},
     {"oclc_correctly_rounded_sqrt_on", "__oclc_correctly_rounded_sqrt32"}}};

// "" when the folder has no such library, by its present or its old name.
std::string library_file(const std::string& folder, std::string_view name) {
  for (const std::string_view suffix : {".bc", ".amdgcn.bc"}) {
    std::string path = join_path(folder, name).append(suffix);
    if (is_file(path)) return path;
  }
  return {};
}

std::vector<int> code_object_versions_in(ProbeLog& log, const std::string& folder) {
  std::vector<int> versions;
  for (const std::string& path : log.matches(folder, "*.bc")) {
    const std::string_view number = text_after(file_name_of(path), abi_prefix);
    if (const auto hundreds = parse_integer(number.substr(0, number.find('.')))) {
      append_new(versions, static_cast<int>(*hundreds / 100));
    }
  }
  // Libraries from before version 5 have no such file.
  if (versions.empty()) versions.push_back(4);
  std::ranges::sort(versions);
  return versions;
}

TrialCompile compile_trial(const DeviceLibraries& libraries, const Compiler& compiler) {
  Strings flags = trial_flags(libraries, compiler);
  flags.emplace_back("-nogpuinc");
  return compile_to_ir(compiler.path, flags, trial_source);
}

Problem explain(const ProcessResult& result, const DeviceLibraries& libraries,
                const Compiler& compiler) {
  const std::string_view producer = text_after(result.output, "Producer: 'LLVM");
  const long long major = parse_integer(producer.substr(0, producer.find('.'))).value_or(0);
  if (major > compiler.version[0]) {
    return {fmt::format("the device libraries in '{}' are bitcode of LLVM {}, which is newer than "
                        "clang {} can read",
                        libraries.folder, major, compiler.version[0]),
            fmt::format("pass --llvm-path with LLVM {} or newer, or --device-lib-path with older "
                        "libraries",
                        major)};
  }
  return {fmt::format("clang {} cannot use the device libraries in '{}': {}", compiler.version[0],
                      libraries.folder, first_error(result)),
          "pass --device-lib-path with a complete set that matches this compiler"};
}

}  // namespace

DeviceLibraries locate_device_libraries(ProbeLog& log, const Strings& places) {
  for (const std::string& folder : places) {
    if (!holds_device_libraries(log, folder)) continue;
    return {.folder = folder,
            .flags = {"--rocm-device-lib-path=" + folder},
            .code_object_versions = code_object_versions_in(log, folder)};
  }
  return {.problem = Problem{
              "cannot find the ROCm device libraries: there is no ocml.bc in " + join(places, ", "),
              "install them (rocm-device-libs on Debian), or pass --device-lib-path with the "
              "folder that holds ocml.bc"}};
}

bool has_library_for(const DeviceLibraries& libraries, const std::string& chip) {
  if (libraries.problem) return false;
  const std::string number = chip.substr(std::string_view("gfx").size());
  return !library_file(libraries.folder, "oclc_isa_version_" + number).empty();
}

Strings trial_flags(const DeviceLibraries& libraries, const Compiler& compiler) {
  Strings flags{"-x", "hip", "--cuda-device-only", "-O1"};
  if (libraries.problem) {
    append(flags, {"--offload-arch=gfx90a", "-nogpulib"});
    return flags;
  }
  // Every supported compiler knows the first three. Trimmed libraries may serve none of them.
  Strings chips{"gfx90a", "gfx900", "gfx1030"};
  for (const FolderEntry& entry : list_folder(libraries.folder)) {
    const std::string_view rest = text_after(entry.name, "oclc_isa_version_");
    if (!rest.empty()) chips.push_back(fmt::format("gfx{}", rest.substr(0, rest.find('.'))));
  }
  const auto served = std::ranges::find_if(
      chips, [&](const std::string& chip) { return has_library_for(libraries, chip); });
  int version = libraries.code_object_versions.front();
  for (const int other : libraries.code_object_versions) {
    if (other <= compiler.default_code_object_version) version = other;
  }
  append(flags, {"--offload-arch=" + (served == chips.end() ? chips[0] : *served),
                 fmt::format("-mcode-object-version={}", version)});
  append(flags, libraries.flags);
  return flags;
}

DeviceLibraries try_device_libraries(DeviceLibraries libraries, const Compiler& compiler) {
  if (libraries.problem) return libraries;
  TrialCompile trial = compile_trial(libraries, compiler);
  for (const auto& [name, symbol] : dropped_libraries) {
    const std::string file = library_file(libraries.folder, name);
    if (file.empty() || !has(undefined_symbols_in(trial.module), symbol)) continue;
    DeviceLibraries fixed = libraries;
    append(fixed.flags, {"-Xclang", "-mlink-builtin-bitcode", "-Xclang", file});
    TrialCompile retrial = compile_trial(fixed, compiler);
    if (!retrial.process.ok() || has(undefined_symbols_in(retrial.module), symbol)) continue;
    libraries = std::move(fixed);
    trial = std::move(retrial);
  }
  for (const std::string& symbol : undefined_symbols_in(trial.module)) {
    if (symbol.starts_with("__oc")) trial.process = {1, symbol + " stays undefined"};
  }
  if (!trial.process.ok()) libraries.problem = explain(trial.process, libraries, compiler);
  return libraries;
}

void watch_device_libraries(ProbeLog& log, DeviceLibraries& libraries) {
  if (libraries.folder.empty()) return;
  log.observe(libraries.folder);
  for (const std::string& path : log.matches(libraries.folder, "*.bc")) {
    log.observe(path);
    libraries.identity =
        hash_of(try_read_file(path).value_or(""), hash_of(file_name_of(path), libraries.identity));
  }
}

}  // namespace kgen
