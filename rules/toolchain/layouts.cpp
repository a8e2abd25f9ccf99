#include "rules/toolchain/layouts.h"

#include <fmt/format.h>

#include <fstream>

#include "rules/base/failure.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

constexpr std::string_view bitcode = "amdgcn/bitcode";

std::string parent(const std::string& path) { return std::string(parent_of(path)); }

// The prefix of a program in PREFIX/bin.
std::string prefix_of(const std::string& program) { return parent(parent(program)); }

bool is_system_prefix(const std::string& root) {
  return has(Strings{"/", "/usr", "/usr/local"}, real_path(root));
}

std::string first_on_path(ProbeLog& log, const SearchInputs& inputs, std::string_view name) {
  for (const std::string& folder : inputs.path) {
    std::string path = join_path(folder, name);
    // A compiler cache may go by the compiler's name.
    if (log.has_file(path) && !contains(file_name_of(real_path(path)), "ccache")) return path;
  }
  return {};
}

std::string clang_in(ProbeLog& log, const std::string& llvm_root) {
  for (const std::string_view name : {"bin/clang", "bin/amdclang"}) {
    std::string path = join_path(llvm_root, name);
    if (log.has_file(path)) return path;
  }
  return {};
}

// Classic ROCm, TheRock and Fedora.
Strings bundled_llvm_roots(const std::string& root) {
  return {join_path(root, "llvm"), join_path(root, "lib/llvm"), join_path(root, "lib64/rocm/llvm")};
}

// Debian, Fedora and Gentoo, then the prefix itself, as in conda.
Strings packaged_llvm_roots(ProbeLog& log, const std::string& root) {
  Strings roots = log.matches(join_path(root, "lib"), "llvm-[0-9]*");
  append(roots, log.matches(join_path(root, "lib64"), "llvm[0-9]*"));
  append(roots, log.matches(join_path(root, "lib/llvm"), "[0-9]*"));
  roots.push_back(root);
  return roots;
}

Strings sdk_bitcode_folders(ProbeLog& log, const std::string& root) {
  Strings folders{join_path(root, bitcode), join_path(join_path(root, "lib/llvm"), bitcode)};
  for (const std::string& folder : library_folders(log, root)) {
    folders.push_back(join_path(folder, bitcode));
  }
  // Before ROCm 3.9.
  append(folders, {join_path(root, "lib/bitcode"), join_path(root, "lib")});
  return folders;
}

bool holds_other_parts(ProbeLog& log, const std::string& root) {
  return std::ranges::any_of(
             sdk_bitcode_folders(log, root),
             [&](const std::string& folder) { return holds_device_libraries(log, folder); }) ||
         std::ranges::any_of(bundled_llvm_roots(root),
                             [&](const std::string& llvm) { return !clang_in(log, llvm).empty(); });
}

// pip installs a Python script under each program's name, and the SDK among its packages.
Strings wheel_roots_behind(ProbeLog& log, const std::string& program) {
  std::string start(4096, '\0');
  std::ifstream(program).read(start.data(), static_cast<std::streamsize>(start.size()));
  if (!start.starts_with("#!") || !contains(start, "rocm_sdk_core")) return {};
  Strings roots;
  for (const char* libraries : {"lib", "lib64"}) {
    const std::string folder = join_path(prefix_of(real_path(program)), libraries);
    for (const std::string& python : log.matches(folder, "python3*")) {
      for (const std::string& packages : log.matches(python, "*-packages")) {
        // The first is the whole SDK, but exists only once `rocm-sdk init` has unpacked it.
        append(roots, log.matches(packages, "_rocm_sdk_devel*"));
        append(roots, log.matches(packages, "_rocm_sdk_core*"));
      }
    }
  }
  return roots;
}

Strings usual_roots(ProbeLog& log, const SearchInputs& inputs) {
  Strings roots;
  const auto add_around = [&](const std::string& llvm_root) {
    for (const std::string& root : roots_around(llvm_root)) {
      if (!is_system_prefix(root)) append_new(roots, root);
    }
  };
  if (!inputs.options.llvm_path.empty()) add_around(inputs.options.llvm_path);
  const std::string& clang = inputs.options.tool(Tool::clang);
  if (file_name_of(parent(clang)) == "bin") {
    append(roots, wheel_roots_behind(log, clang));
    add_around(prefix_of(clang));
  }
  if (!inputs.clang_folder.empty()) add_around(parent(inputs.clang_folder));
  if (!inputs.hip_path.empty()) append(roots, {inputs.hip_path, parent(inputs.hip_path)});
  for (const std::string_view name : {"amdclang", "hipcc", "clang"}) {
    const std::string program = first_on_path(log, inputs, name);
    if (program.empty()) continue;
    append(roots, wheel_roots_behind(log, program));
    add_around(prefix_of(program));
    // A distribution's own compilers say nothing of which SDK is wanted.
    const std::string real = real_path(program);
    if (!is_inside(real, "/usr")) add_around(prefix_of(real));
  }
  if (!inputs.conda_prefix.empty()) append_new(roots, inputs.conda_prefix);
  append_new(roots, std::string("/opt/rocm"));
  append(roots, log.matches("/opt/rocm", "core-[0-9]*"));
  append(roots, log.matches("/opt", "rocm-[0-9]*"));
  append(roots, {"/usr/local", "/usr"});
  return roots;
}

Sdk search_for_sdk(ProbeLog& log, const SearchInputs& inputs) {
  const Strings roots = usual_roots(log, inputs);
  const auto has_hip = [&](const std::string& root) { return log.has_file(hip_header_of(root)); };
  auto found = inputs.hip_path.empty() ? std::ranges::find_if(roots, has_hip) : roots.end();
  std::string_view what = "HIP headers";
  if (found == roots.end()) {
    found = std::ranges::find_if(
        roots, [&](const std::string& root) { return holds_other_parts(log, root); });
    what = "device libraries or an LLVM of its own";
  }
  if (found == roots.end()) return {.tried = roots, .reason = "No ROCm root was found."};
  return {*found, *found, roots,
          fmt::format("The ROCm root is {}, the first of the usual places with {}.", *found, what)};
}

void add_llvm(ProbeLog& log, LlvmPlaces& places, const std::string& root, bool preferred = false) {
  append_new(places.tried, root);
  const std::string clang = clang_in(log, root);
  const auto is_same = [&](const LlvmPlace& other) {
    return real_path(other.clang) == real_path(clang);
  };
  if (clang.empty() || std::ranges::any_of(places.found, is_same)) return;
  places.found.push_back({root, clang, preferred});
}

// Whether the other tools lie beside `clang`, or else beside the file that it leads to.
bool is_in_whole_llvm(ProbeLog& log, const std::string& clang) {
  return !is_system_prefix(prefix_of(clang)) && log.has_file(join_path(parent(clang), "ld.lld"));
}

LlvmPlaces llvm_of_variable(ProbeLog& log, const std::string& folder) {
  const std::string clang = join_path(folder, "clang");
  if (!log.has_file(clang)) {
    throw Failure(fmt::format("HIP_CLANG_PATH names '{}', which holds no clang", folder),
                  "name an LLVM's bin folder, or unset the variable");
  }
  const std::string root = prefix_of(is_in_whole_llvm(log, clang) ? clang : real_path(clang));
  LlvmPlaces places;
  add_llvm(log, places, root);
  for (LlvmPlace& place : places.found) place.from_variable = true;
  return places;
}

void add_llvms_on_path(ProbeLog& log, const SearchInputs& inputs, LlvmPlaces& places) {
  for (const std::string_view name : {"amdclang", "clang"}) {
    const std::string program = first_on_path(log, inputs, name);
    if (program.empty()) continue;
    const bool is_whole = is_in_whole_llvm(log, program);
    const std::string root = prefix_of(is_whole ? program : real_path(program));
    const bool is_packaged =
        root == "/usr" || parent(root) == "/usr/lib" || parent(root) == "/usr/lib64";
    // A packaged LLVM is on PATH only as the distribution's default, unless by its own folder.
    if (is_whole || !is_packaged) add_llvm(log, places, root, true);
  }
}

}  // namespace

std::string hip_header_of(const std::string& root) {
  return join_path(root, "include/hip/hip_runtime.h");
}

bool is_wheel_root(const std::string& root) { return file_name_of(root).starts_with("_rocm_sdk_"); }

bool holds_device_libraries(ProbeLog& log, const std::string& folder) {
  return log.has_file(join_path(folder, "ocml.bc")) ||
         log.has_file(join_path(folder, "ocml.amdgcn.bc"));
}

Strings library_folders(ProbeLog& log, const std::string& root) {
  Strings folders{join_path(root, "lib"), join_path(root, "lib64")};
  append(folders, log.matches(join_path(root, "lib"), "*-linux-gnu"));
  return folders;
}

Strings roots_around(const std::string& llvm_root) {
  Strings roots{llvm_root};
  if (file_name_of(llvm_root) != "llvm") return roots;
  const std::string above = parent(llvm_root);
  roots.push_back(file_name_of(above) == "lib" ? parent(above) : above);
  return roots;
}

Sdk locate_sdk(ProbeLog& log, const SearchInputs& inputs) {
  const bool by_option = !inputs.options.rocm_path.empty();
  const std::string& named = by_option ? inputs.options.rocm_path : inputs.rocm_path;
  Sdk sdk = named.empty() ? search_for_sdk(log, inputs)
                          : Sdk{named,
                                named,
                                {named},
                                fmt::format("The ROCm root is {}, from {}.", named,
                                            by_option ? "--rocm-path" : "ROCM_PATH")};
  if (!inputs.hip_path.empty()) {
    sdk.hip_root = inputs.hip_path;
    sdk.tried = {inputs.hip_path};
    sdk.reason += fmt::format(" HIP is taken from {}, as HIP_PATH says.", inputs.hip_path);
  }
  return sdk;
}

LlvmPlaces locate_llvms(ProbeLog& log, const SearchInputs& inputs, const Sdk& sdk) {
  const std::string& named = inputs.options.llvm_path;
  const std::string& clang = inputs.options.tool(Tool::clang);
  if (!clang.empty()) return {.found = {{named, clang}}};
  LlvmPlaces places;
  if (!named.empty()) {
    add_llvm(log, places, named);
    if (!places.found.empty()) return places;
    throw Failure(fmt::format("--llvm-path names '{}', which holds no bin/clang", named),
                  log.has_file(join_path(named, "clang"))
                      ? fmt::format("pass --llvm-path={}", parent(named))
                      : "name the folder above bin, such as /usr/lib/llvm-19 or /opt/rocm/llvm");
  }
  const std::string& folder = inputs.clang_folder;
  if (!folder.empty() && inputs.options.rocm_path.empty()) return llvm_of_variable(log, folder);
  if (!sdk.root.empty()) {
    for (const std::string& root : bundled_llvm_roots(sdk.root)) add_llvm(log, places, root);
    if (places.found.empty() && !is_system_prefix(sdk.root)) {
      for (const std::string& root : packaged_llvm_roots(log, sdk.root)) {
        add_llvm(log, places, root);
      }
    }
    if (!places.found.empty()) return places;
  }
  if (!folder.empty() && log.has_file(join_path(folder, "clang"))) {
    return llvm_of_variable(log, folder);
  }
  add_llvms_on_path(log, inputs, places);
  for (const char* prefix : {"/usr", "/usr/local"}) {
    for (const std::string& root : packaged_llvm_roots(log, prefix)) {
      add_llvm(log, places, root);
    }
  }
  return places;
}

Strings device_library_places(ProbeLog& log, const SearchInputs& inputs, const Sdk& sdk,
                              const std::string& llvm_root, const Compiler& compiler) {
  const ToolchainOptions& options = inputs.options;
  if (!options.device_lib_path.empty()) return {options.device_lib_path};
  if (!inputs.device_lib_path.empty() && options.rocm_path.empty()) return {inputs.device_lib_path};

  Strings of_llvm;
  for (const std::string& resources :
       {join_path(llvm_root, fmt::format("lib/clang/{}", compiler.version[0])),
        normal_path(compiler.resource_dir)}) {
    append(of_llvm, {join_path(resources, bitcode), join_path(resources + "/lib", bitcode)});
  }
  for (const std::string& root : roots_around(llvm_root)) {
    of_llvm.push_back(join_path(root, bitcode));
  }
  const Strings of_sdk = sdk.root.empty() ? Strings() : sdk_bitcode_folders(log, sdk.root);
  // An SDK's libraries match its headers; a distribution's may serve another of its LLVMs.
  const bool sdk_first = !sdk.root.empty() && !is_system_prefix(sdk.root);
  Strings places;
  for (const Strings& group : {sdk_first ? of_sdk : of_llvm, sdk_first ? of_llvm : of_sdk}) {
    for (const std::string& folder : group) append_new(places, folder);
  }
  if (!inputs.device_lib_path.empty()) append_new(places, inputs.device_lib_path);
  return places;
}

}  // namespace kgen
