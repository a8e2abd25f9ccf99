// kgen show
#include "tests/support/workspace.h"

namespace kgen::test {
namespace {

ProcessResult try_show(const Workspace& space, const Strings& arguments) {
  Strings command{kgen_program(), "show", "-Bout"};
  append(command, arguments);
  return space.run(command);
}

std::string shown(const Workspace& space, const Strings& arguments) {
  const ProcessResult result = try_show(space, arguments);
  REQUIRE_MESSAGE(result.ok(), result.output);
  return result.output;
}

// Each instruction's address and encoding.
Strings encodings(const std::string& listing) {
  Strings found;
  for (const std::string& line : split(listing, "\n")) {
    const bool is_padding = contains(line, "s_nop 0 ") || contains(line, "s_code_end");
    if (contains(line, "// 0000") && !is_padding) found.push_back(line.substr(line.find("// ")));
  }
  return found;
}

}  // namespace

TEST_CASE("show prints a HIP source's passes with the build's flags, and finds a kernel by name") {
  const Workspace space;
  space.write("src/k.hip", R"(template <class T> __attribute__((global)) void scale(T* p) {
  *p *= FACTOR;
}
template __attribute__((global)) void scale(int*);
template __attribute__((global)) void scale(short*);
__attribute__((global)) void scale_all(int* p) { *p = 4660; }
)");
  space.write("kgen.yaml", R"(archs: [gfx90a, gfx1030]
targets:
  k: {kind: host_object, sources: src/k.hip, defines: [FACTOR=77], device_libs: false}
)");
  space.generate();
  const std::string assembly = shown(space, {"asm", "k.hip", "--kernel", "scale<int>"});
  CHECK_HAS(assembly, "this is for gfx90a");
  CHECK_HAS(assembly, "; void scale<int>(int*)\n");
  CHECK_HAS(assembly, "0x4d");
  CHECK_LACKS(assembly, "0x1234");
  CHECK(!space.exists("out/k.o"));

  const std::string ir = shown(space, {"ir", "k.hip", "--arch=gfx1030"});
  CHECK_HAS(ir, "\"target-cpu\"=\"gfx1030\"");
  CHECK_LACKS(ir, "alloca");
  CHECK(shown(space, {"preprocessed", "k.hip", "--arch=gfx90a", "--kernel=scale"}) ==
        "template <class T> __attribute__((global)) void scale(T* p) {\n  *p *= 77;\n}\n");

  const ProcessResult ambiguous = try_show(space, {"asm", "k.hip", "--kernel=scale"});
  CHECK(ambiguous.status == 1);
  CHECK_HAS(ambiguous.output, "candidate: void scale<short>(short*)");
  CHECK_LACKS(ambiguous.output, "scale_all");
  CHECK_HAS(try_show(space, {"asm", "k.hip", "--kernel=none"}).output, "candidate: scale_all");
  CHECK_HAS(try_show(space, {"asm", "k.hip", "--arch=gfx906"}).output, "gfx90a, gfx1030, host");
  CHECK_HAS(try_show(space, {"asm", "kk.hip"}).output, "did you mean 'k.hip'?");
}

TEST_CASE("show's assembly is the linked code as it is now, with source lines under debug") {
  const Workspace space;
  space.write("k.c",
              "int scaled(int);\n"
              "__attribute__((amdgpu_kernel)) void k(int* p) {\n  *p = scaled(*p);\n}\n");
  space.write("scaled.c", "int scaled(int x) { return x * 41; }\n");
  space.make(R"(archs: gfx90a
targets:
  linked: {kind: code_object, sources: [k.c, scaled.c], debug: true}
  merged: {kind: code_object, sources: [k.c, scaled.c], pipeline: merged}
)");
  CHECK_HAS(try_show(space, {"asm", "k.c"}).output, "--target with one of linked, merged");
  space.write("scaled.c", "int scaled(int x) { return x * 43; }\n");
  for (const std::string target : {"linked", "merged"}) {
    CHECK_HAS(shown(space, {"ir", "k.c", "--target", target, "--kernel=k"}), ", 43");
  }
  const std::string assembly = shown(space, {"asm", "k.c", "--target=linked"});
  CHECK_HAS(assembly, "; k.c:3: *p = scaled(*p);\n");
  CHECK(!encodings(assembly).empty());
  CHECK(encodings(assembly) == encodings(space.tool("llvm-objdump", {"--disassemble-symbols=k",
                                                                     "out/gfx90a/linked.hsaco"})));
}

}  // namespace kgen::test
