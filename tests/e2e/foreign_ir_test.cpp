// IR that was made for another chip is refused, wherever it names that chip.
#include <fmt/format.h>

#include "tests/support/workspace.h"

namespace kgen::test {
namespace {

// Writes k.ll, and the same module as k.bc.
void write_module(const Workspace& space, const std::string& architecture,
                  const std::string& attributes = {}) {
  space.write("k.ll", fmt::format("target triple = \"{}-amd-amdhsa\"\n"
                                  "define amdgpu_kernel void @k() {} {{ ret void }}\n",
                                  architecture, attributes));
  space.tool("llvm-as", {"k.ll"});
}

std::string project_of(const std::string& source, const std::string& chip) {
  return fmt::format("archs: {}\ntargets:\n  k: {{kind: code_object, sources: {}}}\n", chip,
                     source);
}

TEST_CASE("IR for another chip is refused in both spellings, as text and as bitcode") {
  for (const TestToolchain& toolchain : both_toolchains()) {
    const Workspace space(toolchain);
    for (const char* source : {"k.ll", "k.bc"}) {
      write_module(space, "amdgcn", R"("target-cpu"="gfx90a")");
      CHECK_HAS(space.refusal(project_of(source, "gfx906")), "compiled for gfx90a, not gfx906");
      write_module(space, "amdgpu9.0a");
      CHECK_HAS(space.refusal(project_of(source, "gfx906")), "compiled for gfx90a, not gfx906");
      space.make(project_of(source, "gfx90a"));
      CHECK(space.kernels("out/gfx90a/k.hsaco") == Strings{"k"});
    }
  }
}

TEST_CASE("a triple that names a family serves its chips and no others") {
  const Workspace space(current());
  for (const auto& [architecture, inside, outside] :
       {std::array<std::string, 3>{"amdgpu9", "gfx906", "gfx90a"},
        {"amdgpu10.3", "gfx10-3-generic", "gfx1010"},
        {"amdgpu8", "gfx803", "gfx810"}}) {
    write_module(space, architecture);
    CHECK_HAS(space.refusal(project_of("k.ll", outside)), "not " + outside);
    space.write("kgen.yaml", project_of("k.ll", inside));
    space.generate();
  }
}

}  // namespace
}  // namespace kgen::test
