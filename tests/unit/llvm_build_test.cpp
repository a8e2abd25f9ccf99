// Describing, checking and running an LLVM build, with real CMake on a miniature source tree.
#include "rules/llvm_build/llvm_build.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <functional>

#include "rules/base/paths.h"
#include "rules/llvm_build/cache_file.h"
#include "rules/llvm_build/check.h"
#include "rules/llvm_build/commands.h"
#include "rules/llvm_build/inputs.h"
#include "tests/support/folder.h"

namespace kgen {
namespace {

// Its programs are text files that hold the value of GREETING.
constexpr std::string_view top_file = R"(cmake_minimum_required(VERSION 3.20)
project(LLVM NONE)
set(LLVM_ALL_PROJECTS "clang;lld;mlir;polly")
set(LLVM_SUPPORTED_RUNTIMES "compiler-rt;libc;libcxx;libunwind")
set(LLVM_ALL_TARGETS
  AMDGPU # not SPIRV (yet)
  X86)
function(add_llvm_tool name)
  file(WRITE "${CMAKE_BINARY_DIR}/bin/${name}" "${GREETING}")
  install(FILES "${CMAKE_BINARY_DIR}/bin/${name}" DESTINATION bin COMPONENT ${name})
endfunction()
add_subdirectory(tools)
add_custom_target(install-distribution)
foreach(name IN LISTS LLVM_DISTRIBUTION_COMPONENTS)
  add_custom_command(TARGET install-distribution POST_BUILD
    COMMAND ${CMAKE_COMMAND} --install . --component ${name})
endforeach()
)";

constexpr std::string_view tools_file = R"(add_subdirectory(llvm-link)
add_subdirectory(opt)
if(FALSE)
  add_llvm_external_project(polly)
endif()
if(LLVM_EXTERNAL_PROJECTS)
  add_subdirectory("${LLVM_EXTERNAL_DEVICE_LIBS_SOURCE_DIR}" ${LLVM_EXTERNAL_PROJECTS})
endif()
)";

struct Tree : test::Folder {
  LlvmBuild build{.source = path("llvm project")};

  Tree() {
    add("llvm", top_file);
    add("llvm/tools", tools_file);
    add("llvm/tools/llvm-link", "add_llvm_tool(llvm-link\n  link.cpp)");
    add("llvm/tools/opt", "add_llvm_tool(opt)");
    add("llvm/tools/llvm-readobj",
        "add_llvm_tool(llvm-readobj)\nadd_llvm_tool_symlink(llvm-readelf llvm-readobj)");
    add("clang/tools/driver", "add_clang_tool(clang a.cpp)\nset(CLANG_LINKS_TO_CREATE clang++)");
    add("lld/tools/lld", "add_lld_tool(lld)\nset(LLD_SYMLINKS_TO_CREATE\n  lld-link ld.lld)");
    for (const char* folder :
         {"clang", "lld", "polly", "compiler-rt", "libc", "libcxx", "llvm/lib/Target/AMDGPU",
          "llvm/lib/Target/X86", "llvm/lib/Target/SPIRV"}) {
      add(folder, "");
    }
    write("llvm project/llvm/cmake/config.guess", "echo riscv64-unknown-linux-gnu");
    write("libs/CMakeLists.txt", "install(FILES ocml.bc DESTINATION amdgcn/bitcode)");
    write("libs/ocml.bc", "bitcode");
  }

  void add(const std::string& folder, std::string_view text) const {
    write("llvm project/" + folder + "/CMakeLists.txt", text);
  }
  LlvmBuild complete() const { return with_defaults(build, {{"clang", "ld.lld"}}); }
  LlvmSource source() const { return read_llvm_source(build.source); }

  std::string problems() const {
    std::string text;
    for (const auto& [key, index, message, hint] : check(complete(), source())) {
      text +=
          fmt::format("{}{}: {}; {}", key, index ? fmt::format("[{}]", *index) : "", message, hint);
    }
    return text;
  }

  void write_cache_file() const {
    REQUIRE(problems() == "");
    write("cache.cmake", llvm_cache_file(complete(), source()));
  }

  // What CMake itself reads from the cache file.
  std::string value(const std::string& name, bool windows = false) const {
    write_cache_file();
    write("show.cmake", fmt::format("set(WIN32 {})\ninclude(cache.cmake)\n"
                                    "file(WRITE value \"${{{}}}\")",
                                    windows, name));
    must({"cmake", "-P", "show.cmake"});
    return read("value");
  }

  void install() const {
    write_cache_file();
    const LlvmBuildPlaces places{"cmake", "cache.cmake", "inner", path("sdk")};
    std::vector<Strings> commands = llvm_configure_commands(complete(), places);
    append(commands, llvm_install_commands(complete(), source(), places));
    for (const Strings& command : commands) must(command, {"DESTDIR=" + path("elsewhere")});
  }
};

TEST_CASE("an LLVM build defaults to what the project uses") {
  const LlvmBuild device = with_defaults({}, {{"ld.lld"}});
  CHECK(device.backends == Strings{"AMDGPU"});
  CHECK(device.tools == Strings{"ld.lld", "clang"});
  CHECK(with_defaults({}, {.host_code = true}).backends == Strings{"AMDGPU", "Native"});
  CHECK(with_defaults({.runtimes = {"libcxx"}}, {}).backends == Strings{"AMDGPU", "Native"});
  CHECK(with_defaults({}, {}).tools.size() == 7);

  const LlvmBuild chosen =
      with_defaults({.backends = {"X86"}, .tools = {"opt"}}, {{"clang"}, true});
  CHECK(chosen.backends == Strings{"X86", "AMDGPU"});
  CHECK(chosen.tools == Strings{"opt"});
}

TEST_CASE("each mistake in an LLVM build is blamed on its item") {
  const Tree good;
  CHECK(good.problems() == "");
  const auto problems = [](const std::function<void(LlvmBuild&)>& edit) {
    Tree tree;
    edit(tree.build);
    return tree.problems();
  };
  CHECK(problems([](auto& build) { build.tools = {"opt", "llvm-lnk"}; }) ==
        "tools[1]: the LLVM source has no tool 'llvm-lnk'; did you mean 'llvm-link'?");
  CHECK(problems([](auto& build) { build.backends = {"x86"}; }) ==
        "backends[0]: the LLVM source has no back end 'x86'; did you mean 'X86'?");
  CHECK(problems([](auto& build) { build.projects = {"lld", "mlir"}; }) ==
        "projects[1]: the LLVM source has no project 'mlir'; choose from clang, lld, polly");
  CHECK(problems([](auto& build) {
          build.runtimes = {"libunwind"};
        }).starts_with("runtimes[0]: the LLVM source has no runtime 'libunwind'"));
  CHECK(problems([](auto& build) {
          build.device_runtimes = {"libc", "libcx"};
        }).starts_with("device_runtimes[1]: the LLVM source has no runtime 'libcx'"));
  CHECK(problems([](auto& build) {
          build.source += "/llvm";
        }).ends_with("no llvm/CMakeLists.txt; name the top folder of an llvm-project checkout"));
  CHECK(contains(problems([](auto& build) { build.external_projects = {{"a", "/no/libs"}}; }),
                 "external_projects[0]: '/no/libs' holds no CMakeLists.txt"));
  CHECK(contains(problems([](auto& build) { build.external_projects = {{"opt", "/"}}; }),
                 "already has a 'opt'"));
  CHECK(problems([](auto& build) { build.cmake_defines = {{"LLVM_ENABLE_PROJECTS", "lld"}}; }) ==
        "cmake_defines[0]: LLVM_ENABLE_PROJECTS cannot be set directly; use the key 'projects'");
  CHECK(problems([](auto& build) {
          build.cmake_defines = {{"A:BOOL", "ON"}};
        }).starts_with("cmake_defines[0]: 'A:BOOL' is not the name"));
  CHECK(
      contains(problems([](auto& build) { build.cmake_defines = {{"A", "1\n2"}}; }), "line break"));
  CHECK(problems([](auto& build) { build.rpath = {"a;b"}; }).ends_with("one folder an item"));
  CHECK(problems([](auto& build) { build.vendor = "\"A\""; }).starts_with("vendor: "));
  CHECK(problems([](auto& build) { build.sanitizer = "address"; }).ends_with("mean 'Address'?"));
  CHECK(problems([](auto& build) { build.dwarf = 6; }).starts_with("dwarf: "));
}

TEST_CASE_FIXTURE(Tree, "tools bring their projects and what they need to run") {
  build.tools = {"ld.lld", "clang++", "llvm-readelf"};
  CHECK(value("LLVM_ENABLE_PROJECTS") == "lld;clang");
  CHECK(value("LLVM_DISTRIBUTION_COMPONENTS") == "lld;clang;llvm-readelf;clang-resource-headers");
  CHECK(value("CLANG_ENABLE_STATIC_ANALYZER") == "OFF");
  CHECK(value("LLVM_DEFAULT_TARGET_TRIPLE") == "riscv64-unknown-linux-gnu");

  build.projects = {"lld", "polly"};
  CHECK(llvm_install_commands(complete(), source(), {}).back().back() == "tools/polly/install");

  build.tests = true;
  CHECK(value("LLVM_INCLUDE_TESTS") == "ON");
  CHECK(value("LLVM_DISTRIBUTION_COMPONENTS") == "");
  CHECK(llvm_install_commands(complete(), source(), {}).back().back() == "install");
}

TEST_CASE_FIXTURE(Tree, "experimental back ends go to their own variable") {
  build.backends = {"SPIRV", "Native"};
  CHECK(value("LLVM_TARGETS_TO_BUILD") == "Native;AMDGPU");
  CHECK(value("LLVM_EXPERIMENTAL_TARGETS_TO_BUILD") == "SPIRV");
}

TEST_CASE_FIXTURE(Tree, "device runtimes are a second runtime target") {
  write("llvm project/libcxx/cmake/caches/AMDGPU.cmake", "");
  build.device_runtimes = {"libc", "libcxx"};
  CHECK(value("LLVM_RUNTIME_TARGETS") == "amdgcn-amd-amdhsa");
  CHECK(value("RUNTIMES_amdgcn-amd-amdhsa_LLVM_ENABLE_RUNTIMES") == "libc;libcxx");
  CHECK(value("RUNTIMES_amdgcn-amd-amdhsa_CACHE_FILES") ==
        path("llvm project/libcxx/cmake/caches/AMDGPU.cmake"));
  build.runtimes = {"compiler-rt"};
  CHECK(value("LLVM_RUNTIME_TARGETS") == "default;amdgcn-amd-amdhsa");
  CHECK(value("LLVM_DISTRIBUTION_COMPONENTS").ends_with(";builtins;runtimes"));
}

TEST_CASE_FIXTURE(Tree, "a sanitizer adds DWARF 4 to the user's flags") {
  build.sanitizer = "Thread";
  build.cmake_defines = {{"CMAKE_CXX_FLAGS", "-Wall"}};
  CHECK(value("LLVM_USE_SANITIZER") == "Thread");
  CHECK(value("RUNTIMES_CMAKE_ARGS") ==
        "-DCMAKE_C_FLAGS=-gdwarf-4;-DCMAKE_CXX_FLAGS=-Wall -gdwarf-4");
}

TEST_CASE_FIXTURE(Tree, "one cache file serves Windows too") {
  build.shared = true;
  build.rpath = {"$ORIGIN/../.."};
  build.runtimes = {"compiler-rt", "libcxx"};
  build.vendor = "Acme";
  CHECK(value("LLVM_LINK_LLVM_DYLIB") == "ON");
  CHECK(value("LLVM_LINK_LLVM_DYLIB", true) == "OFF");
  CHECK(contains(value("LLVM_DISTRIBUTION_COMPONENTS"), ";LLVM;clang-cpp;"));
  CHECK(!contains(value("LLVM_DISTRIBUTION_COMPONENTS", true), "LLVM"));
  CHECK(value("CMAKE_INSTALL_RPATH") == "$ORIGIN/../lib;$ORIGIN/../..");
  CHECK(value("CMAKE_INSTALL_RPATH", true) == "");
  CHECK(value("LLVM_ENABLE_RUNTIMES", true) == "compiler-rt");
  CHECK(value("LLVM_DEFAULT_TARGET_TRIPLE", true).ends_with("-pc-windows-msvc"));
  CHECK(value("PACKAGE_VENDOR", true) == "Acme");
}

TEST_CASE_FIXTURE(Tree, "the installation follows every edit of the description") {
  const std::string text = R"( "${CMAKE_VERSION}" @CMAKE_VERSION@ $ENV{HOME} a;b\;c ]] # \n) \)";
  build.tools = {"llvm-link", "opt"};
  build.cmake_defines = {{"GREETING", text}};
  build.external_projects = {{"device-libs", path("libs")}};
  install();
  CHECK(read("sdk/lib/llvm/bin/opt") == text);
  CHECK(read("sdk/lib/llvm/amdgcn/bitcode/ocml.bc") == "bitcode");

  build = {.source = build.source, .tools = {"llvm-link"}};
  install();
  CHECK(read("sdk/lib/llvm/bin/llvm-link") == "");
  CHECK(!exists("sdk/lib/llvm/bin/opt"));
  CHECK(!exists("sdk/lib/llvm/amdgcn"));
}

TEST_CASE_FIXTURE(Tree, "the inputs of an LLVM build are its sources and their folders") {
  for (const char* name :
       {"llvm/a.td", "llvm/test/a.ll", ".git/index", "out/a.o", "llvm/Inputs/a&b"}) {
    write(std::string("llvm project/") + name, "");
  }
  must({"ln", "-s", "..", "llvm project/llvm/cycle"});
  must({"ln", "-s", "nowhere", "llvm project/llvm/dangling"});
  build.external_projects = {{"device-libs", path("libs")}};
  const std::string root = real_path(build.source) + "/";

  const LlvmInputs inputs = llvm_inputs(build, root + "out");
  CHECK(has(inputs.build, root + "llvm/a.td"));
  CHECK(has(inputs.build, root + "llvm/tools"));
  CHECK(has(inputs.build, real_path(path("libs/ocml.bc"))));
  for (const char* name : {"llvm/test/a.ll", ".git/index", "out", "llvm/dangling", "llvm/Inputs"}) {
    CHECK(!has(inputs.build, root + name));
  }
  CHECK(has(inputs.configure, root + "llvm/CMakeLists.txt"));
  CHECK(!has(inputs.configure, root + "llvm/a.td"));

  build.tests = true;
  CHECK(has(llvm_inputs(build, root + "out").build, root + "llvm/test/a.ll"));
}

}  // namespace
}  // namespace kgen
