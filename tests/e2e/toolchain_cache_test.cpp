// A remembered toolchain is reused without a process, and never outlives a change.
#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>

#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/toolchain/probe_log.h"
#include "tests/e2e/toolchain_trees.h"

namespace kgen::test {
namespace {

// A real copy of clang 19 and of one of its libraries, behind a wrapper that records each call.
struct Installation : SdkTree {
  Installation() {
    add_llvm(llvm, 19);
    remove(llvm + "/bin/clang");
    copy(llvm_folder(19) + "/bin/clang", llvm + "/bin/clang");
    copy(llvm_folder(19) + "/lib/libclang-cpp.so.19.1", library);
    link(llvm + "/lib/clang", llvm_folder(19) + "/lib/clang");
    add_libraries("sdk/amdgcn/bitcode", old_libraries());
    remove(ocml);
    copy(old_libraries() + "/ocml.bc", ocml);
    write_program("wrap/cc", "#!/bin/sh\necho >>" + path("calls") + "\nexec '" + path(llvm) +
                                 "/bin/clang' \"$@\"\n");
  }

  void copy(const std::string& from, const std::string& place) const {
    make_folders(std::string(parent_of(path(place))));
    std::filesystem::copy_file(from, path(place));
  }

  Toolchain find() const {
    remove_file(path("calls"));
    Toolchain found = find_toolchain(request);
    remember_toolchain(request, found);
    return found;
  }

  bool probed() const { return exists("calls"); }

  std::string llvm = "my \"llvm\", $1";
  std::string library = llvm + "/lib/libclang-cpp.so.19.1";
  std::string ocml = "sdk/amdgcn/bitcode/ocml.bc";
  ToolchainRequest request{.rocm_path = path("sdk"),
                           .tools = {"clang=" + path("wrap/cc")},
                           .cache_folders = {path("wrap/cc/unwritable"), path("cache")}};
};

ToolchainRequest pinned_request(const Toolchain& toolchain) {
  ToolchainRequest request{.pinned = true};
  for (const std::string& argument : toolchain.pinned_arguments) {
    const std::string value = argument.substr(argument.find('=') + 1);
    if (argument.starts_with("--rocm-path=")) request.rocm_path = value;
    if (argument.starts_with("--llvm-path=")) request.llvm_path = value;
    if (argument.starts_with("--device-lib-path=")) request.device_lib_path = value;
    if (argument.starts_with("--tool=")) request.tools.push_back(value);
  }
  return request;
}

TEST_CASE("a wrapped toolchain is remembered, also for its pinned arguments") {
  Installation tree;
  const Toolchain first = tree.find();
  CHECK(tree.probed());
  CHECK(first.path(Tool::clang) == tree.path("wrap/cc"));
  CHECK(first.path(Tool::opt) == tree.path(tree.llvm + "/bin/opt"));
  for (const std::string& place : {tree.ocml, tree.llvm + "/bin/clang", std::string("wrap/cc")}) {
    CHECK(observes(first, tree.path(place)));
  }
  tree.check_opencl(first, "gfx90a");

  tree.write(tree.llvm + "/bin/unrelated", "");
  CHECK(tree.find() == first);
  CHECK_FALSE(tree.probed());

  tree.set_variable("ROCM_PATH", tree.path("absent"));
  tree.set_variable("PATH", "");
  tree.request = pinned_request(first);
  tree.request.cache_folders = {tree.path("cache")};
  CHECK(tree.find() == first);
  CHECK_FALSE(tree.probed());

  for (const FolderEntry& entry : list_folder(tree.path("cache"))) {
    const std::string file = "cache/" + entry.name;
    tree.write(file, tree.read(file).substr(0, 300));
  }
  Toolchain again = tree.find();
  CHECK(tree.probed());
  again.reasons = first.reasons;
  again.observations = first.observations;
  CHECK(again == first);
}

TEST_CASE("a changed library or a newly installed part is noticed") {
  const Installation tree;
  const Toolchain first = tree.find();

  set_modified(tree.path(tree.library), long_ago);
  set_modified(tree.path(tree.ocml), long_ago);
  const Toolchain touched = tree.find();
  CHECK(touched.programs == first.programs);
  CHECK(touched.device_libraries.identity == first.device_libraries.identity);

  std::ofstream(tree.path(tree.library), std::ios::app) << "more";
  const Toolchain changed = tree.find();
  CHECK(changed.program(Tool::clang).identity != first.program(Tool::clang).identity);
  CHECK(changed.program(Tool::opt).identity == first.program(Tool::opt).identity);

  tree.link("sdk/amdgcn/bitcode/hip.bc", old_libraries() + "/opencl.bc");
  CHECK(tree.find().device_libraries.identity != first.device_libraries.identity);

  tree.write("sdk/lib/libamdhip64.so", "");
  CHECK(tree.find().hip.runtime == tree.path("sdk/lib/libamdhip64.so"));
}

TEST_CASE("a newer LLVM replaces the remembered one once it is installed") {
  const SdkTree tree;
  const ToolchainRequest request{.rocm_path = tree.path("usr"),
                                 .cache_folders = {tree.path("cache")}};
  tree.add_llvm("usr/lib/llvm-16", 16);
  remember_toolchain(request, find_toolchain(request));
  tree.add_llvm("usr/lib/llvm-19", 19);
  CHECK(find_toolchain(request).llvm_version[0] == 19);
}

TEST_CASE("versioned folders come newest first, and a repointed link is noticed") {
  const SdkTree tree;
  tree.write("opt/rocm-6.9.0/tool", "");
  tree.link("opt/rocm-6.10.0/tool", "../rocm-6.9.0/tool");
  tree.link("links/rocm", "../opt/rocm-6.9.0");
  ProbeLog log;
  CHECK(log.matches(tree.path("opt"), "rocm-[0-9]*") ==
        Strings{tree.path("opt/rocm-6.10.0"), tree.path("opt/rocm-6.9.0")});
  log.observe(tree.path("links/rocm"));
  CHECK(std::ranges::all_of(log.observations(), still_holds));

  tree.link("links/rocm", "../opt/rocm-6.10.0");
  CHECK_FALSE(std::ranges::all_of(log.observations(), still_holds));
}

}  // namespace
}  // namespace kgen::test
