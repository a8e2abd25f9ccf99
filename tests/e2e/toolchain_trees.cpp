#include "tests/e2e/toolchain_trees.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "tests/support/places.h"

namespace kgen::test {
namespace {

std::string current_sdk() { return std::string(parent_of(current().llvm_root)); }

void put_variable(const std::string& name, const std::optional<std::string>& value) {
  if (value) {
    setenv(name.c_str(), value->c_str(), 1);
  } else {
    unsetenv(name.c_str());
  }
}

Strings library_flags(const Toolchain& toolchain) {
  REQUIRE(text_of(toolchain.device_libraries.problem) == "");
  Strings flags = toolchain.device_libraries.flags;
  flags.push_back(fmt::format("-mcode-object-version={}",
                              std::min(toolchain.default_code_object_version,
                                       toolchain.device_libraries.code_object_versions.back())));
  return flags;
}

}  // namespace

std::string llvm_folder(int version) { return fmt::format("/usr/lib/llvm-{}", version); }
std::string old_libraries() { return "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"; }
std::string new_libraries() { return current_sdk() + "/amdgcn/bitcode"; }

std::string text_of(const std::optional<Problem>& problem) {
  return problem ? problem->message + "\n" + problem->hint : "";
}

SdkTree::SdkTree() {
  for (const char* name :
       {"ROCM_PATH", "HIP_PATH", "HIP_CLANG_PATH", "HIP_DEVICE_LIB_PATH", "CONDA_PREFIX"}) {
    set_variable(name, std::nullopt);
  }
  set_variable("PATH", "/usr/bin:/bin");
}

SdkTree::~SdkTree() {
  for (const auto& [name, value] : saved_variables_) put_variable(name, value);
}

void SdkTree::set_variable(const std::string& name, const std::optional<std::string>& value) {
  const char* old = std::getenv(name.c_str());
  saved_variables_.try_emplace(name,
                               old != nullptr ? std::optional<std::string>(old) : std::nullopt);
  put_variable(name, value);
}

void SdkTree::link(const std::string& place, const std::string& target) const {
  make_folders(std::string(parent_of(path(place))));
  remove_file(path(place));
  std::filesystem::create_symlink(target, path(place));
}

void SdkTree::add_llvm(const std::string& place, int version) const {
  for (const std::string_view name : tool_names) {
    link(fmt::format("{}/bin/{}", place, name),
         fmt::format("{}/bin/{}", llvm_folder(version), name));
  }
}

void SdkTree::add_configurable_llvm(const std::string& place, int version) const {
  add_llvm(place, version);
  remove(place + "/bin/clang");
  std::filesystem::copy_file(llvm_folder(version) + "/bin/clang", path(place + "/bin/clang"));
  link(place + "/bin/clang++", "clang");
  link(place + "/lib/clang", llvm_folder(version) + "/lib/clang");
}

void SdkTree::add_hip(const std::string& place, int major) const {
  const std::string source = major == 5 ? "/usr" : current_sdk();
  link(place + "/include/hip", source + "/include/hip");
  link(place + "/share/hip/version", source + "/share/hip/version");
}

void SdkTree::add_libraries(const std::string& place, const std::string& source) const {
  for (const FolderEntry& entry : list_folder(source)) {
    link(join_path(place, entry.name), join_path(source, entry.name));
  }
}

void SdkTree::check_hip(const Toolchain& toolchain, const std::string& chip) const {
  REQUIRE(text_of(toolchain.hip.problem) == "");
  write("k.hip", fmt::format(R"(#include <hip/hip_runtime.h>
    static_assert(HIP_VERSION_MAJOR == {}, "the headers of another SDK");
    extern "C" __global__ void kernel(float* p) {{ __syncthreads(); p[threadIdx.x] = sinf(expf(*p)); }})",
                             toolchain.hip.version[0]));
  Strings arguments{"--offload-arch=" + chip, "--cuda-device-only", "--no-gpu-bundle-output",
                    "k.hip"};
  append(arguments, toolchain.hip.flags);
  append(arguments, library_flags(toolchain));
  check_build(toolchain, arguments);
}

void SdkTree::check_opencl(const Toolchain& toolchain, const std::string& chip) const {
  write("k.cl", "__kernel void a_kernel(global float* p) { p[get_global_id(0)] = sin(exp(*p)); }");
  Strings arguments{"--target=amdgcn-amd-amdhsa", "-mcpu=" + chip, "-cl-std=CL2.0", "k.cl"};
  append(arguments, library_flags(toolchain));
  check_build(toolchain, arguments);
}

void SdkTree::check_build(const Toolchain& toolchain, const Strings& arguments) const {
  REQUIRE(text_of(toolchain.program(Tool::clang).problem) == "");
  Strings argv{toolchain.path(Tool::clang), "-O1", "-Werror", "-o", "k.hsaco"};
  append(argv, arguments);
  must(argv, toolchain_environment());
  const std::string symbols = must({stock().tool("llvm-readelf"), "--dyn-syms", "k.hsaco"});
  CHECK(contains(symbols, "kernel.kd"));
  CHECK_FALSE(contains(symbols, "UND _"));
}

}  // namespace kgen::test
