// kind: llvm_toolchain, with the real CMake on a miniature source tree.
#include "rules/base/files.h"
#include "tests/e2e/build_contents.h"

namespace kgen::test {
namespace {

// Each of its programs is program.txt, the configured end.txt, and the value of GREETING.
constexpr std::string_view top_file = R"(cmake_minimum_required(VERSION 3.20)
project(LLVM NONE)
set(LLVM_ALL_PROJECTS "clang;lld")
set(LLVM_ALL_TARGETS AMDGPU X86)
file(WRITE "${CMAKE_BINARY_DIR}/greeting" "${GREETING}")
set(folder "${CMAKE_INSTALL_PREFIX}/bin")
configure_file(end.txt end)
add_custom_command(OUTPUT object DEPENDS program.txt
  COMMAND cp "${CMAKE_SOURCE_DIR}/program.txt" object COMMAND echo object >> made)
add_custom_command(OUTPUT other DEPENDS other.txt COMMAND touch other COMMAND echo other >> made)
add_custom_target(install-distribution DEPENDS object other COMMAND mkdir -p "${folder}")
foreach(name IN LISTS LLVM_DISTRIBUTION_COMPONENTS)
  add_custom_command(TARGET install-distribution POST_BUILD
    COMMAND cat object end greeting > "${folder}/${name}")
endforeach()
)";

struct LlvmWorkspace : Workspace {
  LlvmWorkspace() {
    add("llvm", top_file);
    add("llvm/tools", "");
    for (const std::string name : {"llvm-link", "opt", "llvm-objcopy", "llvm-ar"}) {
      add("llvm/tools/" + name, "add_llvm_tool(" + name + ")");
    }
    add("clang/tools/driver", "add_clang_tool(clang a.cpp)");
    add("clang/tools/bundler", "add_clang_tool(clang-offload-bundler a.cpp)");
    add("lld/tools/lld", "add_lld_tool(lld)\nset(LLD_SYMLINKS_TO_CREATE ld.lld)");
    for (const char* folder : {"clang", "lld", "llvm/lib/Target/AMDGPU", "llvm/lib/Target/X86"}) {
      add(folder, "");
    }
    write("source/llvm/cmake/config.guess", "echo x86_64-unknown-linux-gnu");
    write("source/llvm/program.txt", "one ");
    write("source/llvm/end.txt", "");
    write("source/llvm/other.txt", "");
    write("k.c", c_kernel("k"));
  }

  void add(const std::string& folder, std::string_view text) const {
    write("source/" + folder + "/CMakeLists.txt", text);
  }
};

std::string with_toolchain(const std::string& keys, const std::string& other = "") {
  return "archs: [gfx90a]\ntargets:\n  sdk: {kind: llvm_toolchain, source: source, " + keys +
         "}\n" + other;
}

const std::string installed = "out/toolchains/sdk/lib/llvm/bin/";

TEST_CASE("a toolchain is built once, and again after a change of its source or its keys") {
  const LlvmWorkspace space;
  const Strings both{"CONFIGURE sdk", "LLVM sdk"};
  const auto steps = [&] {
    Strings lines = space.build();
    std::erase_if(lines, [&](const std::string& line) { return !has(both, line); });
    return lines;
  };
  space.write("kgen.yaml",
              with_toolchain("tools: [opt, llvm-link], cmake_defines: {GREETING: hello}"));
  space.generate();
  CHECK(steps() == both);
  CHECK(space.has_no_work());
  CHECK(space.read(installed + "opt") == "one hello");
  CHECK_HAS(space.read("out/outputs.json"), "\"toolchains/sdk\"");

  space.write("source/llvm/program.txt", "two ");
  CHECK(steps() == Strings{"LLVM sdk"});
  space.remove(installed + "opt");
  CHECK(steps() == Strings{"LLVM sdk"});
  CHECK(space.read(installed + "opt") == "two hello");

  space.write("kgen.yaml", with_toolchain("tools: [opt]"));
  CHECK(steps() == both);
  CHECK(space.read(installed + "opt") == "two ");
  CHECK(!space.exists(installed + "llvm-link"));
  CHECK(space.has_no_work());
}

TEST_CASE("a toolchain follows the content of its sources, whatever their mtimes") {
  const LlvmWorkspace space;
  space.make(with_toolchain("tools: [opt]"));
  const auto program = [&] {
    space.build();
    CHECK(space.has_no_work());
    return space.read(installed + "opt");
  };
  const std::string made = "out/.kgen/llvm/sdk/made";
  space.remove(made);
  space.write("source/llvm/program.txt", "two ");
  CHECK(program() == "two ");
  CHECK(space.read(made) == "object\n");

  replace_by_older(space, "source/llvm/program.txt", "three ");
  const Hash stamp = stamp_of(space.path("source/llvm/program.txt"));
  CHECK(program() == "three ");
  CHECK(stamp_of(space.path("source/llvm/program.txt")) == stamp);
  replace_by_older(space, "source/llvm/end.txt", "end\n");
  CHECK(program() == "three end\n");
  space.must({"sh", "-ec", "mv source first; cp -a first second; ln -s first source"});
  replace_by_older(space, "second/llvm/program.txt", "four ");
  space.build();
  space.must({"ln", "-sfn", "second", "source"});
  CHECK(program() == "four end\n");

  space.remove(made);
  for (const char* script :
       {"find second -exec touch {} +", "cp -r second new; rm -r second; mv new second"}) {
    space.must({"sh", "-ec", script});
    CHECK(program() == "four end\n");
    CHECK_FALSE(space.exists(made));
  }
}

TEST_CASE("the default tools are those that the project's steps run") {
  const LlvmWorkspace space;
  const auto cache_for = [&](const std::string& target) {
    space.write("kgen.yaml", with_toolchain("vendor: x", "  k: {sources: k.c, " + target + "}\n"));
    space.generate();
    return space.read("out/.kgen/llvm/sdk.cmake");
  };
  const std::string direct = cache_for("kind: code_object");
  CHECK_HAS(direct, "lld");
  for (const char* tool : {"llvm-link", ";opt", "bundler", "objcopy", "llvm-ar", "Native"}) {
    CHECK_LACKS(direct, tool);
  }
  const std::string merged = cache_for("kind: bundle, pipeline: merged");
  for (const char* tool : {"llvm-link", ";opt", "bundler"}) CHECK_HAS(merged, tool);
  const std::string host = cache_for("kind: static_library");
  for (const char* tool : {"objcopy", "llvm-ar", "Native"}) CHECK_HAS(host, tool);
}

TEST_CASE("without a usable compiler, the toolchain builds and the other targets wait for it") {
  const LlvmWorkspace space;
  space.write_program("broken/bin/clang", "#!/bin/sh\nexit 1\n");
  space.write("kgen.yaml", with_toolchain("vendor: x", "  k: {kind: code_object, sources: k.c}\n"));
  const std::string output = space.must({kgen_program(), "-B", "out", "--llvm-path", "broken"});
  CHECK_HAS(output, "skipping 'k'");
  CHECK_HAS(output, "--rocm-path " + space.path("out/toolchains/sdk"));
  space.build();
  CHECK(space.exists(installed + "clang"));
}

TEST_CASE("a mistake in a toolchain is shown where it stands, and a user's folder is safe") {
  const LlvmWorkspace space;
  const std::string message = space.refusal(with_toolchain("tools: [opt, llvm-lnk]"));
  CHECK_HAS(message, "kgen.yaml:3:60");
  CHECK_HAS(message, "did you mean 'llvm-link'");
  CHECK_HAS(space.refusal(with_toolchain("backends: [Z80]")), "no back end 'Z80'");
  CHECK_HAS(space.refusal(with_toolchain("external_projects: {libs: absent}")),
            space.path("absent"));

  space.write(installed + "mine", "kept");
  CHECK_HAS(space.refusal(with_toolchain("tools: [opt]")), "will not overwrite");
}

}  // namespace
}  // namespace kgen::test
