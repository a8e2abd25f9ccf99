#include "rules/toolchain/layouts.h"

#include <fmt/format.h>

#include <fstream>

#include "rules/system/failure.h"
#include "rules/system/paths.h"

namespace kgen {
namespace {

constexpr std::string_view bitcode = "amdgcn/bitcode";

std::string parent(const std::string& path) { return std::string(parent_of(path)); }

// The prefix of a program in PREFIX/bin.
std::string prefix_of(const std::string& program) { return parent(parent(program)); }

bool is_system_prefix(const std::string& root) {
  return has(Strings{"/", "/usr", "/usr/local"}, real_path(root));
}

std::string first_on_path(Survey& survey, const Wishes& wishes, std::string_view name) {
  for (const std::string& folder : wishes.path) {
    std::string path = join_path(folder, name);
    // A compiler cache may go by the compiler's name.
    if (survey.has_file(path) && !contains(file_name_of(real_path(path)), "ccache")) return path;
  }
  return {};
}

std::string clang_in(Survey& survey, const std::string& llvm_root) {
  for (const std::string_view name : {"bin/clang", "bin/amdclang"}) {
    std::string path = join_path(llvm_root, name);
    if (survey.has_file(path)) return path;
  }
  return {};
}

// Classic ROCm, TheRock and Fedora.
Strings bundled_llvm_roots(const std::string& root) {
  return {join_path(root, "llvm"), join_path(root, "lib/llvm"), join_path(root, "lib64/rocm/llvm")};
}

// Debian, Fedora and Gentoo, then the prefix itself, as in conda.
Strings packaged_llvm_roots(Survey& survey, const std::string& root) {
  Strings roots = survey.matches(join_path(root, "lib"), "llvm-[0-9]*");
  append(roots, survey.matches(join_path(root, "lib64"), "llvm[0-9]*"));
  append(roots, survey.matches(join_path(root, "lib/llvm"), "[0-9]*"));
  roots.push_back(root);
  return roots;
}

Strings sdk_bitcode_folders(Survey& survey, const std::string& root) {
  Strings folders{join_path(root, bitcode), join_path(join_path(root, "lib/llvm"), bitcode)};
  for (const std::string& folder : library_folders(survey, root)) {
    folders.push_back(join_path(folder, bitcode));
  }
  // Before ROCm 3.9.
  append(folders, {join_path(root, "lib/bitcode"), join_path(root, "lib")});
  return folders;
}

bool holds_other_parts(Survey& survey, const std::string& root) {
  return std::ranges::any_of(
             sdk_bitcode_folders(survey, root),
             [&](const std::string& folder) { return holds_device_libraries(survey, folder); }) ||
         std::ranges::any_of(bundled_llvm_roots(root), [&](const std::string& llvm) {
           return !clang_in(survey, llvm).empty();
         });
}

// pip installs a Python script under each program's name, and the SDK among its packages.
Strings wheel_roots_behind(Survey& survey, const std::string& program) {
  std::string start(4096, '\0');
  std::ifstream(program).read(start.data(), static_cast<std::streamsize>(start.size()));
  if (!start.starts_with("#!") || !contains(start, "rocm_sdk_core")) return {};
  Strings roots;
  for (const char* libraries : {"lib", "lib64"}) {
    const std::string folder = join_path(prefix_of(real_path(program)), libraries);
    for (const std::string& python : survey.matches(folder, "python3*")) {
      for (const std::string& packages : survey.matches(python, "*-packages")) {
        // The first is the whole SDK, but exists only once `rocm-sdk init` has unpacked it.
        append(roots, survey.matches(packages, "_rocm_sdk_devel*"));
        append(roots, survey.matches(packages, "_rocm_sdk_core*"));
      }
    }
  }
  return roots;
}

Strings usual_roots(Survey& survey, const Wishes& wishes) {
  Strings roots;
  const auto add_around = [&](const std::string& llvm_root) {
    for (const std::string& root : roots_around(llvm_root)) {
      if (!is_system_prefix(root)) append_new(roots, root);
    }
  };
  if (!wishes.options.llvm_path.empty()) add_around(wishes.options.llvm_path);
  const std::string& clang = wishes.options.tool(Tool::clang);
  if (file_name_of(parent(clang)) == "bin") {
    append(roots, wheel_roots_behind(survey, clang));
    add_around(prefix_of(clang));
  }
  if (!wishes.clang_folder.empty()) add_around(parent(wishes.clang_folder));
  if (!wishes.hip_path.empty()) append(roots, {wishes.hip_path, parent(wishes.hip_path)});
  for (const std::string_view name : {"amdclang", "hipcc", "clang"}) {
    const std::string program = first_on_path(survey, wishes, name);
    if (program.empty()) continue;
    append(roots, wheel_roots_behind(survey, program));
    add_around(prefix_of(program));
    // A distribution's own compilers say nothing of which SDK is wanted.
    const std::string real = real_path(program);
    if (!is_inside(real, "/usr")) add_around(prefix_of(real));
  }
  if (!wishes.conda_prefix.empty()) append_new(roots, wishes.conda_prefix);
  append_new(roots, std::string("/opt/rocm"));
  append(roots, survey.matches("/opt/rocm", "core-[0-9]*"));
  append(roots, survey.matches("/opt", "rocm-[0-9]*"));
  append(roots, {"/usr/local", "/usr"});
  return roots;
}

Sdk search_for_sdk(Survey& survey, const Wishes& wishes) {
  const Strings roots = usual_roots(survey, wishes);
  const auto has_hip = [&](const std::string& root) {
    return survey.has_file(hip_header_of(root));
  };
  auto found = wishes.hip_path.empty() ? std::ranges::find_if(roots, has_hip) : roots.end();
  std::string_view what = "HIP headers";
  if (found == roots.end()) {
    found = std::ranges::find_if(
        roots, [&](const std::string& root) { return holds_other_parts(survey, root); });
    what = "device libraries or an LLVM of its own";
  }
  if (found == roots.end()) return {.tried = roots, .reason = "No ROCm root was found."};
  return {*found, *found, roots,
          fmt::format("The ROCm root is {}, the first of the usual places with {}.", *found, what)};
}

void add_llvm(Survey& survey, LlvmPlaces& places, const std::string& root, bool preferred = false) {
  append_new(places.tried, root);
  const std::string clang = clang_in(survey, root);
  const auto is_same = [&](const LlvmPlace& other) {
    return real_path(other.clang) == real_path(clang);
  };
  if (clang.empty() || std::ranges::any_of(places.found, is_same)) return;
  places.found.push_back({root, clang, preferred});
}

// Whether the other tools lie beside `clang`, or else beside the file that it leads to.
bool is_in_whole_llvm(Survey& survey, const std::string& clang) {
  return !is_system_prefix(prefix_of(clang)) && survey.has_file(join_path(parent(clang), "ld.lld"));
}

LlvmPlaces llvm_of_variable(Survey& survey, const std::string& folder) {
  const std::string clang = join_path(folder, "clang");
  if (!survey.has_file(clang)) {
    throw Failure(fmt::format("HIP_CLANG_PATH names '{}', which holds no clang", folder),
                  "name an LLVM's bin folder, or unset the variable");
  }
  const std::string root = prefix_of(is_in_whole_llvm(survey, clang) ? clang : real_path(clang));
  LlvmPlaces places;
  add_llvm(survey, places, root);
  for (LlvmPlace& place : places.found) place.from_variable = true;
  return places;
}

void add_llvms_on_path(Survey& survey, const Wishes& wishes, LlvmPlaces& places) {
  for (const std::string_view name : {"amdclang", "clang"}) {
    const std::string program = first_on_path(survey, wishes, name);
    if (program.empty()) continue;
    const bool is_whole = is_in_whole_llvm(survey, program);
    const std::string root = prefix_of(is_whole ? program : real_path(program));
    const bool is_packaged =
        root == "/usr" || parent(root) == "/usr/lib" || parent(root) == "/usr/lib64";
    // A packaged LLVM is on PATH only as the distribution's default, unless by its own folder.
    if (is_whole || !is_packaged) add_llvm(survey, places, root, true);
  }
}

}  // namespace

std::string hip_header_of(const std::string& root) {
  return join_path(root, "include/hip/hip_runtime.h");
}

bool is_wheel_root(const std::string& root) { return file_name_of(root).starts_with("_rocm_sdk_"); }

bool holds_device_libraries(Survey& survey, const std::string& folder) {
  return survey.has_file(join_path(folder, "ocml.bc")) ||
         survey.has_file(join_path(folder, "ocml.amdgcn.bc"));
}

Strings library_folders(Survey& survey, const std::string& root) {
  Strings folders{join_path(root, "lib"), join_path(root, "lib64")};
  append(folders, survey.matches(join_path(root, "lib"), "*-linux-gnu"));
  return folders;
}

Strings roots_around(const std::string& llvm_root) {
  Strings roots{llvm_root};
  if (file_name_of(llvm_root) != "llvm") return roots;
  const std::string above = parent(llvm_root);
  roots.push_back(file_name_of(above) == "lib" ? parent(above) : above);
  return roots;
}

Sdk locate_sdk(Survey& survey, const Wishes& wishes) {
  const bool by_option = !wishes.options.rocm_path.empty();
  const std::string& named = by_option ? wishes.options.rocm_path : wishes.rocm_path;
  Sdk sdk = named.empty() ? search_for_sdk(survey, wishes)
                          : Sdk{named,
                                named,
                                {named},
                                fmt::format("The ROCm root is {}, from {}.", named,
                                            by_option ? "--rocm-path" : "ROCM_PATH")};
  if (!wishes.hip_path.empty()) {
    sdk.hip_root = wishes.hip_path;
    sdk.tried = {wishes.hip_path};
    sdk.reason += fmt::format(" HIP is taken from {}, as HIP_PATH says.", wishes.hip_path);
  }
  return sdk;
}

LlvmPlaces locate_llvms(Survey& survey, const Wishes& wishes, const Sdk& sdk) {
  const std::string& named = wishes.options.llvm_path;
  const std::string& clang = wishes.options.tool(Tool::clang);
  if (!clang.empty()) return {.found = {{named, clang}}};
  LlvmPlaces places;
  if (!named.empty()) {
    add_llvm(survey, places, named);
    if (!places.found.empty()) return places;
    throw Failure(fmt::format("--llvm-path names '{}', which holds no bin/clang", named),
                  survey.has_file(join_path(named, "clang"))
                      ? fmt::format("pass --llvm-path={}", parent(named))
                      : "name the folder above bin, such as /usr/lib/llvm-19 or /opt/rocm/llvm");
  }
  const std::string& folder = wishes.clang_folder;
  if (!folder.empty() && wishes.options.rocm_path.empty()) return llvm_of_variable(survey, folder);
  if (!sdk.root.empty()) {
    for (const std::string& root : bundled_llvm_roots(sdk.root)) add_llvm(survey, places, root);
    if (places.found.empty() && !is_system_prefix(sdk.root)) {
      for (const std::string& root : packaged_llvm_roots(survey, sdk.root)) {
        add_llvm(survey, places, root);
      }
    }
    if (!places.found.empty()) return places;
  }
  if (!folder.empty() && survey.has_file(join_path(folder, "clang"))) {
    return llvm_of_variable(survey, folder);
  }
  add_llvms_on_path(survey, wishes, places);
  for (const char* prefix : {"/usr", "/usr/local"}) {
    for (const std::string& root : packaged_llvm_roots(survey, prefix)) {
      add_llvm(survey, places, root);
    }
  }
  return places;
}

Strings device_library_places(Survey& survey, const Wishes& wishes, const Sdk& sdk,
                              const std::string& llvm_root, const Compiler& compiler) {
  const ToolchainOptions& options = wishes.options;
  if (!options.device_lib_path.empty()) return {options.device_lib_path};
  if (!wishes.device_lib_path.empty() && options.rocm_path.empty()) return {wishes.device_lib_path};

  Strings of_llvm;
  for (const std::string& resources :
       {join_path(llvm_root, fmt::format("lib/clang/{}", compiler.version[0])),
        normal_path(compiler.resource_dir)}) {
    append(of_llvm, {join_path(resources, bitcode), join_path(resources + "/lib", bitcode)});
  }
  for (const std::string& root : roots_around(llvm_root)) {
    of_llvm.push_back(join_path(root, bitcode));
  }
  const Strings of_sdk = sdk.root.empty() ? Strings() : sdk_bitcode_folders(survey, sdk.root);
  // An SDK's libraries match its headers; a distribution's may serve another of its LLVMs.
  const bool sdk_first = !sdk.root.empty() && !is_system_prefix(sdk.root);
  Strings places;
  for (const Strings& group : {sdk_first ? of_sdk : of_llvm, sdk_first ? of_llvm : of_sdk}) {
    for (const std::string& folder : group) append_new(places, folder);
  }
  if (!wishes.device_lib_path.empty()) append_new(places, wishes.device_lib_path);
  return places;
}

}  // namespace kgen
