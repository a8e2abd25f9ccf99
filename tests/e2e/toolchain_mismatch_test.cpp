// Parts that do not fit are fixed or explained, and bad options are refused.
#include <doctest/doctest.h>

#include "rules/base/failure.h"
#include "tests/e2e/toolchain_trees.h"

namespace kgen::test {
namespace {

std::string failure_of(const auto& action) {
  try {
    action();
  } catch (const Failure& failure) {
    return text_of(Problem{failure.what(), failure.hint});
  }
  return "";
}

std::string refusal_of(const ToolchainRequest& request) {
  return failure_of([&] { find_toolchain(request); });
}

TEST_CASE("the macro and the libraries that LLVM 22 dropped are supplied to HIP 5") {
  const SdkTree tree;
  const Toolchain found = find_toolchain({.llvm_path = llvm_folder(22)});
  CHECK(found.hip.root == "/usr");
  tree.check_hip(found, "gfx1030");
  tree.check_opencl(found, "gfx803");

  tree.write("size.hip",
             "#if __AMDGCN_WAVEFRONT_SIZE != WANTED\n#error\n#endif\n"
             "static_assert(__AMDGCN_WAVEFRONT_SIZE == WANTED);");
  for (const char* pass : {"device-only --offload-arch=gfx90a -DWANTED=64",
                           "device-only --offload-arch=gfx1030 -DWANTED=32",
                           "device-only --offload-arch=gfx1201 -DWANTED=32",
                           "device-only --offload-arch=gfx1030 -mwavefrontsize64 -DWANTED=64",
                           "host-only --offload-arch=gfx1030 -DWANTED=64"}) {
    Strings argv{found.path(Tool::clang), "-nogpuinc", "-nogpulib", "-fsyntax-only", "size.hip"};
    append(argv, found.hip.flags);
    append(argv, split(std::string("--cuda-") + pass, " "));
    CHECK(tree.must(argv) == "");
  }
}

TEST_CASE("the square root's control library is supplied to a driver that leaves it out") {
  const SdkTree tree;
  // The list that LLVM 23 links for the trial.
  std::string script = "#!/bin/sh\nexec " + llvm_folder(22) + "/bin/clang -Qunused-arguments";
  for (const char* name :
       {"ocml", "ockl", "oclc_unsafe_math_off", "oclc_finite_only_off", "oclc_wavefrontsize64_on",
        "oclc_isa_version_90a", "oclc_abi_version_600"}) {
    script.append(" --hip-device-lib=").append(name).append(".bc");
  }
  tree.write_program("cc", script + " \"$@\"\n");
  tree.add_hip("sdk", 6);
  const Toolchain found = find_toolchain({.rocm_path = tree.path("sdk"),
                                          .device_lib_path = new_libraries(),
                                          .tools = {"clang=" + tree.path("cc")}});
  CHECK(text_of(found.device_libraries.problem) == "");
  CHECK(has(found.device_libraries.flags, new_libraries() + "/oclc_correctly_rounded_sqrt_on.bc"));
  tree.check_hip(found, "gfx90a");
}

TEST_CASE("bitcode newer than the compiler is explained, and HIP stays usable without it") {
  const SdkTree tree;
  const Toolchain found =
      find_toolchain({.llvm_path = llvm_folder(19), .device_lib_path = new_libraries()});
  CHECK(contains(text_of(found.device_libraries.problem), "newer than clang 19 can read"));
  CHECK(contains(text_of(found.device_libraries.problem), "--llvm-path with LLVM 21 or newer"));
  CHECK_FALSE(found.find_chip("gfx90a")->has_device_library);
  CHECK(text_of(found.hip.problem) == "");
}

TEST_CASE("a newer LLVM that reads the libraries wins, though the headers are too old for them") {
  const SdkTree tree;
  const Toolchain found = find_toolchain({.device_lib_path = new_libraries()});
  CHECK(found.llvm_version[0] == 22);
  CHECK(contains(text_of(found.hip.problem), "__atomic_work_item_fence"));
  CHECK(contains(text_of(found.hip.problem), "--device-lib-path"));
  tree.check_opencl(found, "gfx942");
}

TEST_CASE("libraries that lack a control library are explained") {
  const SdkTree tree;
  tree.add_libraries("sdk/amdgcn/bitcode", old_libraries());
  tree.remove("sdk/amdgcn/bitcode/oclc_abi_version_400.bc");
  tree.remove("sdk/amdgcn/bitcode/oclc_abi_version_500.bc");
  const Toolchain found =
      find_toolchain({.rocm_path = tree.path("sdk"), .llvm_path = llvm_folder(16)});
  CHECK(found.device_libraries.code_object_versions == std::vector{4});
  CHECK(contains(text_of(found.device_libraries.problem), "__oclc_ABI_version stays undefined"));
}

TEST_CASE("headers that do not compile are explained, and the verdict is not remembered") {
  const SdkTree tree;
  tree.write("sdk/include/hip/hip_runtime.h", "#error out of date\n");
  const ToolchainRequest request{.rocm_path = tree.path("sdk"),
                                 .llvm_path = llvm_folder(19),
                                 .cache_folders = {tree.path("cache")}};
  const Toolchain found = find_toolchain(request);
  CHECK(contains(text_of(found.hip.problem), "error: out of date"));
  remember_toolchain(request, found);
  CHECK_FALSE(tree.exists("cache"));
}

TEST_CASE("a tool of another LLVM is used only when --tool names it") {
  const SdkTree tree;
  tree.add_llvm("mixed", 19);
  tree.link("mixed/bin/opt", llvm_folder(22) + "/bin/opt");
  const std::string bin = llvm_folder(22) + "/bin/";
  const Toolchain found =
      find_toolchain({.rocm_path = tree.path("mixed"),
                      .tools = {"lld=" + bin + "lld", "bundler=" + bin + "clang-offload-bundler"}});
  CHECK(contains(text_of(found.program(Tool::opt).problem), "is from LLVM 22, but clang is from"));
  CHECK(found.path(Tool::opt) == "");
  CHECK(found.path(Tool::lld) == bin + "ld.lld");
  CHECK(found.path(Tool::bundler) == bin + "clang-offload-bundler");
}

TEST_CASE("a clang that is too old or does not work is a problem of every program") {
  const SdkTree tree;
  tree.write_program("old/bin/clang", "#!/bin/sh\necho 'Debian clang version 15.0.7'\n");
  const Toolchain old = find_toolchain({.llvm_path = tree.path("old")});
  CHECK(contains(text_of(old.program(Tool::clang).problem), "the oldest supported is 16"));
  CHECK(contains(text_of(old.program(Tool::lld).problem), "--llvm-path"));

  tree.write_program("broken/bin/clang", "#!/bin/sh\necho 'no libLLVM'\nexit 127\n");
  const Toolchain broken = find_toolchain({.llvm_path = tree.path("broken")});
  CHECK(contains(text_of(broken.program(Tool::clang).problem), "no libLLVM"));
}

TEST_CASE("an option or variable that names nothing is refused") {
  SdkTree tree;
  const std::string absent = tree.path("absent");
  CHECK(contains(refusal_of({.rocm_path = absent}), "--rocm-path names '" + absent));
  CHECK(contains(refusal_of({.device_lib_path = absent}), "--device-lib-path names"));
  CHECK(contains(refusal_of({.llvm_path = llvm_folder(19) + "/bin"}),
                 "pass --llvm-path=" + llvm_folder(19)));
  CHECK(contains(refusal_of({.tools = {"opt"}}), "NAME=PATH"));
  CHECK(contains(refusal_of({.tools = {"llvm-lnk=/bin/sh"}}), "did you mean 'llvm-link'"));
  CHECK(contains(refusal_of({.tools = {"clang=" + absent}}), "names no program"));
  tree.set_variable("HIP_CLANG_PATH", llvm_folder(19));
  CHECK(contains(refusal_of({}), "which holds no clang"));
  tree.set_variable("ROCM_PATH", absent);
  CHECK(contains(refusal_of({}), "ROCM_PATH names"));
}

TEST_CASE("native target IDs") {
  const SdkTree tree;
  const Toolchain toolchain{.llvm_root = tree.path("llvm"), .hip = {.root = tree.path()}};
  const auto failure = [&] { return failure_of([&] { native_target_ids(toolchain); }); };
  CHECK(contains(failure(), "there is no " + tree.path("bin/rocminfo")));

  tree.write_program("bin/rocminfo", "#!/bin/sh\necho 'ROCk module is NOT loaded'\nexit 1\n");
  tree.write_program("llvm/bin/offload-arch", "#!/bin/sh\necho sm_90\n");
  CHECK(contains(failure(), "found no AMD GPU"));
  CHECK(contains(failure(), "ROCk module is NOT loaded"));
  CHECK(contains(failure(), "--arch"));

  tree.write_program("llvm/bin/amdgpu-arch",
                     "#!/bin/sh\necho gfx1100; echo gfx906; echo gfx1100\n");
  CHECK(native_target_ids(toolchain) == Strings{"gfx1100", "gfx906"});

  tree.write_program("bin/rocminfo", R"(#!/bin/sh
echo '  Name:          AMD EPYC 7763'
for id in gfx942:sramecc+:xnack- gfx942:sramecc+:xnack- gfx1030; do
  echo "  Name:          ${id%%:*}   "
  echo "      Name:      amdgcn-amd-amdhsa--$id   "
  echo '      Name:      amdgcn-amd-amdhsa--gfx9-4-generic:sramecc+:xnack-'
done
)");
  CHECK(native_target_ids(toolchain) == Strings{"gfx942:sramecc+:xnack-", "gfx1030"});
}

}  // namespace
}  // namespace kgen::test
