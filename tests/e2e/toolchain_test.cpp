// Each layout of ROCm and LLVM is found, and the flags that come back really compile.
#include <doctest/doctest.h>

#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "tests/e2e/toolchain_trees.h"

namespace kgen::test {
namespace {

TEST_CASE("a bare request takes the newest distribution LLVM that needs no fix") {
  const SdkTree tree;
  const Toolchain found = find_toolchain({});
  CHECK(found.llvm_root == llvm_folder(19));
  CHECK(found.llvm_version[0] == 19);
  CHECK(found.host_triple == "x86_64-pc-linux-gnu");
  CHECK(found.hip.flags == Strings{"--rocm-path=/usr"});
  CHECK(found.hip.version == Version{5, 2, 21153});
  CHECK(found.hip.runtime == "/usr/lib/x86_64-linux-gnu/libamdhip64.so");
  CHECK(found.device_libraries.folder == old_libraries());
  CHECK(found.device_libraries.code_object_versions == std::vector{4, 5});
  CHECK(found.code_object_versions == std::vector{4, 5, 6});
  CHECK(found.default_code_object_version == 5);
  CHECK(found.system_include_dirs.back() == "/usr/include");
  CHECK(contains(join(found.reasons, "\n"), "llvm-22: it lacks __AMDGCN_WAVEFRONT_SIZE"));
  CHECK(found.find_chip("gfx90a")->has_device_library);
  CHECK_FALSE(found.find_chip("gfx1100")->has_device_library);
  CHECK(found.find_chip("gfx950") == nullptr);
  tree.check_hip(found, "gfx90a");
}

TEST_CASE("a classic root behind a link, named by ROCM_PATH, with awkward characters") {
  SdkTree tree;
  const std::string home = "a b,'c\" $d";
  tree.add_llvm(home + "/rocm-6.4.0/llvm", 22);
  tree.add_hip(home + "/rocm-6.4.0", 6);
  tree.add_libraries(home + "/rocm-6.4.0/amdgcn/bitcode", new_libraries());
  tree.link(home + "/rocm", "rocm-6.4.0");
  const std::string root = tree.path(home + "/rocm");
  tree.set_variable("ROCM_PATH", root);

  const Toolchain found = find_toolchain({});
  CHECK(found.pinned_arguments == Strings{"--rocm-path=" + root, "--llvm-path=" + root + "/llvm",
                                          "--device-lib-path=" + root + "/amdgcn/bitcode"});
  CHECK(found.path(Tool::lld) == root + "/llvm/bin/ld.lld");
  CHECK(observes(found, found.path(Tool::lld)));
  CHECK(found.hip.version[0] == 6);
  CHECK(found.system_include_dirs.front() == tree.path(home + "/rocm-6.4.0/include"));
  CHECK(contains(text_of(found.hip.runtime_problem), root + "/lib"));
  tree.check_hip(found, "gfx11-generic");

  CHECK(*found.find_chip("gfx950") == Chip{"gfx950", {"sramecc", "xnack"}, true});
  CHECK(*found.find_chip("gfx10-1-generic") == Chip{"gfx10-1-generic", {"xnack"}, true});
  CHECK(*found.find_chip("gfx1100") == Chip{"gfx1100", {}, true});
  CHECK(*found.find_chip("gfx1250") == Chip{"gfx1250", {}, false});
  CHECK(found.find_chip("gfx940") == nullptr);
  CHECK(found.find_chip("fiji") == nullptr);
}

TEST_CASE("TheRock, found through amdclang on PATH") {
  SdkTree tree;
  tree.add_llvm("rock/lib/llvm", 22);
  tree.add_hip("rock", 6);
  tree.add_libraries("rock/lib/llvm/amdgcn/bitcode", new_libraries());
  tree.link("rock/bin/amdclang", "../lib/llvm/bin/clang");
  tree.set_variable("PATH", "/usr/bin:" + tree.path("rock/bin"));

  const Toolchain found = find_toolchain({});
  CHECK(found.llvm_root == tree.path("rock/lib/llvm"));
  CHECK(found.hip.root == tree.path("rock"));
  CHECK(found.device_libraries.folder == tree.path("rock/lib/llvm/amdgcn/bitcode"));
  tree.check_hip(found, "gfx942");
}

TEST_CASE("TheRock's wheels, found through the script that pip puts on PATH") {
  SdkTree tree;
  const std::string core = "env/lib/python3.12/site-packages/_rocm_sdk_core";
  tree.add_llvm(core + "/lib/llvm", 22);
  tree.add_hip(core, 6);
  tree.add_libraries(core + "/lib/llvm/amdgcn/bitcode", new_libraries());
  tree.write(core + "/lib/libamdhip64.so.7", "");
  tree.write_program("env/bin/amdclang", "#!/usr/bin/python3\nimport rocm_sdk_core._cli\n");
  tree.set_variable("PATH", tree.path("env/bin") + ":/usr/bin");
  const ToolchainRequest request{.cache_folders = {tree.path("cache")}};

  const Toolchain found = find_toolchain(request);
  CHECK(found.llvm_root == tree.path(core + "/lib/llvm"));
  CHECK(found.hip.root == tree.path(core));
  CHECK(found.hip.runtime == tree.path(core + "/lib/libamdhip64.so.7"));
  tree.check_hip(found, "gfx942");

  remember_toolchain(request, found);
  const std::string devel = "env/lib/python3.12/site-packages/_rocm_sdk_devel";
  tree.add_hip(devel, 6);
  tree.link(devel + "/lib/llvm", "../../_rocm_sdk_core/lib/llvm");
  CHECK(find_toolchain(request).hip.root == tree.path(devel));
}

TEST_CASE("Spack, where each part has a prefix of its own and a variable names it") {
  SdkTree tree;
  tree.add_llvm("llvm-amdgpu-abc", 22);
  tree.add_libraries("llvm-amdgpu-abc/amdgcn/bitcode", new_libraries());
  tree.add_hip("hip-def", 6);
  tree.set_variable("ROCM_PATH", tree.path("hip-def"));
  tree.set_variable("HIP_CLANG_PATH", tree.path("llvm-amdgpu-abc/bin"));

  const Toolchain found = find_toolchain({});
  CHECK(found.llvm_root == tree.path("llvm-amdgpu-abc"));
  CHECK(contains(join(found.reasons, "\n"), "from HIP_CLANG_PATH"));
  tree.check_hip(found, "gfx942");

  tree.add_llvm("other/llvm", 19);
  CHECK(find_toolchain({.rocm_path = tree.path("other")}).llvm_root == tree.path("other/llvm"));
}

TEST_CASE("Debian: an LLVM without lld or in need of a fix loses to an older one") {
  const SdkTree tree;
  for (const int version : {16, 19, 22}) {
    tree.add_llvm("usr/lib/llvm-" + std::to_string(version), version);
  }
  tree.remove("usr/lib/llvm-19/bin/ld.lld");
  tree.add_hip("usr", 5);
  tree.add_libraries("usr/lib/x86_64-linux-gnu/amdgcn/bitcode", old_libraries());

  const Toolchain found = find_toolchain({.rocm_path = tree.path("usr")});
  CHECK(found.llvm_root == tree.path("usr/lib/llvm-16"));
  CHECK(found.code_object_versions == std::vector{4, 5});
  CHECK(found.find_chip("gfx906")->features == Strings{"sramecc", "xnack"});
  CHECK(contains(join(found.reasons, "\n"), "llvm-19: cannot find ld.lld"));
  tree.check_hip(found, "gfx1030");
}

TEST_CASE("Fedora, with libraries in the resource folder and no HIP version file") {
  const SdkTree tree;
  tree.add_llvm("usr/lib64/rocm/llvm", 19);
  tree.add_llvm("usr", 22);
  tree.add_hip("usr", 6);
  tree.remove("usr/share");
  tree.write("usr/lib64/libamdhip64.so", "");
  const std::string libraries = "usr/lib64/rocm/llvm/lib/clang/19/amdgcn/bitcode";
  tree.add_libraries(libraries, old_libraries());

  const Toolchain found = find_toolchain({.rocm_path = tree.path("usr")});
  CHECK(found.llvm_root == tree.path("usr/lib64/rocm/llvm"));
  CHECK(found.device_libraries.folder == tree.path(libraries));
  CHECK(found.hip.runtime == tree.path("usr/lib64/libamdhip64.so"));
  tree.check_hip(found, "gfx90a");
}

TEST_CASE("conda, where one prefix holds everything") {
  SdkTree tree;
  tree.add_llvm("env", 19);
  tree.add_hip("env", 6);
  tree.add_libraries("env/lib/amdgcn/bitcode", old_libraries());
  tree.set_variable("CONDA_PREFIX", tree.path("env"));

  const Toolchain found = find_toolchain({});
  CHECK(found.llvm_root == tree.path("env"));
  CHECK(found.device_libraries.folder == tree.path("env/lib/amdgcn/bitcode"));
  tree.check_hip(found, "gfx908");
}

TEST_CASE("HIP_PATH, HIP_DEVICE_LIB_PATH and a clang on PATH each choose their part") {
  SdkTree tree;
  tree.add_llvm("mine", 16);
  tree.add_hip("hip", 6);
  tree.add_libraries("bitcode", old_libraries());
  tree.set_variable("HIP_PATH", tree.path("hip"));
  tree.set_variable("HIP_DEVICE_LIB_PATH", tree.path("bitcode"));
  tree.set_variable("PATH", tree.path("mine/bin") + ":/usr/bin");

  const Toolchain found = find_toolchain({});
  CHECK(found.pinned_arguments == Strings{"--rocm-path=" + tree.path("hip"),
                                          "--llvm-path=" + tree.path("mine"),
                                          "--device-lib-path=" + tree.path("bitcode")});
  tree.check_hip(found, "gfx900");
}

TEST_CASE("a plain LLVM builds freestanding code, and borrows nothing from the distribution") {
  const SdkTree tree;
  tree.add_llvm("plain", 22);
  tree.remove("plain/bin/opt");

  const Toolchain found = find_toolchain({.rocm_path = tree.path("plain")});
  CHECK(contains(text_of(found.hip.problem), "hip_runtime.h in " + tree.path("plain")));
  CHECK(contains(text_of(found.hip.problem), "--rocm-path"));
  CHECK(contains(text_of(found.device_libraries.problem), tree.path("plain/amdgcn/bitcode")));
  CHECK(contains(text_of(found.device_libraries.problem), "--device-lib-path"));
  CHECK(contains(text_of(found.program(Tool::opt).problem), tree.path("plain/bin/opt")));
  CHECK(contains(text_of(found.program(Tool::opt).problem), "--tool opt=PATH"));
  CHECK(has(found.system_include_dirs, "/usr/include"));
  tree.write("k.c", "[[clang::amdgpu_kernel]] void kernel(int* p) { *p = 1; }");
  tree.check_build(found,
                   {"--target=amdgcn-amd-amdhsa", "-mcpu=gfx950", "-nogpulib", "-std=c23", "k.c"});
}

TEST_CASE("libraries by their old names link, control libraries included") {
  const SdkTree tree;
  for (const FolderEntry& entry : list_folder(old_libraries())) {
    tree.link("old/lib/" + std::string(stem_of(entry.name)) + ".amdgcn.bc",
              join_path(old_libraries(), entry.name));
  }
  const Toolchain found =
      find_toolchain({.rocm_path = tree.path("old"), .llvm_path = llvm_folder(16)});
  CHECK(found.device_libraries.folder == tree.path("old/lib"));
  CHECK(found.device_libraries.code_object_versions == std::vector{4, 5});
  CHECK(found.find_chip("gfx906")->has_device_library);
  tree.check_opencl(found, "gfx906");
}

}  // namespace
}  // namespace kgen::test
