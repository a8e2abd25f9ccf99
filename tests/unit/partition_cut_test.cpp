// Cutting LLVM IR into parts. The end-to-end tests show that LLVM takes them.
#include <fmt/format.h>

#include "generator/partition/cut.h"
#include "tests/support/workspace.h"

namespace kgen::test {
namespace {

constexpr size_t part_count = 3;

// The name of a kernel that falls into this part.
std::string name_in(size_t part) {
  for (int number = 0;; ++number) {
    std::string name = fmt::format("k{}", number);
    if (part_of_kernel(name, part_count) == part) return name;
  }
}

std::string ir_kernel(size_t part, std::string_view body) {
  return fmt::format("define protected amdgpu_kernel void @{}(ptr %0) {{\n{}\n  ret void\n}}\n",
                     name_in(part), body);
}

Strings parts_of(const std::string& module, Exports exports = Exports::variables) {
  return cut_module("target triple = \"amdgcn-amd-amdhsa\"\n" + module, {part_count, exports, 7});
}

// With a kernel for part 1 that has this body, and an empty one for part 2.
Strings parts_with(const std::string& globals, std::string_view body,
                   Exports exports = Exports::variables) {
  return parts_of(globals + ir_kernel(1, body) + ir_kernel(2, ""), exports);
}

constexpr const char* ir_helper = "define hidden void @helper() {\n  ret void\n}\n";

}  // namespace

TEST_CASE("a kernel's part follows from its name alone") {
  const Strings parts = parts_with("", "");
  REQUIRE(parts.size() == part_count);
  CHECK(parts[0].empty());
  CHECK_HAS(parts[1], "@" + name_in(1) + "(");
  CHECK_LACKS(parts[1], "@" + name_in(2) + "(");
  CHECK_HAS(parts[2], "@" + name_in(2) + "(");
}

TEST_CASE("a part's text does not depend on how the module numbers things") {
  const auto module = [](int number, std::string_view string) {
    return fmt::format(
               "%struct.S.{0} = type {{ i32 }}\n"
               "@{1} = private unnamed_addr constant [2 x i8] c\"@\\00\"\n",
               number, string) +
           ir_kernel(1, fmt::format("  %2 = alloca %struct.S.{0}\n"
                                    "  store ptr @{1}, ptr %0, !tbaa !{0}\n"
                                    "  call void asm \"s_nop 0\", \"\"() #{0}, !srcloc !{0}0",
                                    number, string)) +
           ir_kernel(2, fmt::format("  store i32 {}, ptr %0", number)) +
           fmt::format(
               "attributes #{0} = {{ nounwind }}\n!{0} = !{{!{0}1}}\n"
               "!{0}0 = !{{i64 {0}99}}\n!{0}1 = !{{!\"int\"}}\n",
               number);
  };
  const Strings before = parts_of(module(3, ".str"));
  const Strings after = parts_of(module(8, ".str.5"));
  CHECK(before.at(1) == after.at(1));
  CHECK(before.at(2) != after.at(2));
  CHECK_HAS(before[1], "%type.0 = type { i32 }");
  CHECK_HAS(before[1], "!1 = !{!\"int\"}");
  CHECK_LACKS(before[2], "attributes");
}

TEST_CASE("a variable is defined once, and a constant's value reaches its users") {
  const Strings parts = parts_with(
      "@table = protected addrspace(1) externally_initialized global [2 x ptr addrspace(1)] "
      "zeroinitializer, section \"a, b\", align 16\n"
      "@limit = hidden addrspace(4) constant i32 9, align 4\n",
      "  store ptr addrspace(4) @limit, ptr addrspace(1) @table");
  CHECK_HAS(parts.at(0), "@table = protected addrspace(1) externally_initialized global [2 x ");
  CHECK_HAS(parts[1],
            "@table = external protected addrspace(1) externally_initialized global "
            "[2 x ptr addrspace(1)], align 16\n");
  CHECK_HAS(parts[1], "@limit = available_externally hidden addrspace(4) constant i32 9");
  // Nothing in part 0 uses it.
  CHECK_HAS(parts[0], "[ptr addrspacecast (ptr addrspace(4) @limit to ptr)]");
  CHECK_LACKS(parts[2], "@table");
}

TEST_CASE("a static variable has one name in all parts, and each kernel has its own LDS") {
  const std::string body = "  store ptr addrspace(3) @tile, ptr addrspace(1) @count.4";
  const Strings parts = parts_of(
      "@count.4 = internal addrspace(1) global i32 0, align 4\n"
      "@tile = internal addrspace(3) global i32 undef\n" +
      ir_kernel(1, body) + ir_kernel(2, body));
  for (const std::string& part : {parts.at(1), parts.at(2)}) {
    CHECK_HAS(part, "$\"count.part.7.0\" = comdat any");
    CHECK_HAS(part, "@\"count.part.7.0\" = linkonce_odr hidden addrspace(1) global i32 0, comdat,");
    CHECK_HAS(part, "@\"tile\" = internal addrspace(3) global");
  }
}

TEST_CASE("each part has its own copy of a callee") {
  const std::string inline_function =
      "$group = comdat any\ndefine linkonce_odr hidden void @f() comdat($group) {\n  ret void\n}\n";
  const Strings parts = parts_with(inline_function, "  call void @f()");
  CHECK_HAS(parts.at(1), "define internal void @f() {");
  CHECK_LACKS(parts[1], "comdat");
  CHECK(parts_with(ir_helper, "").at(0).empty());
  CHECK_HAS(parts_with(ir_helper, "", Exports::everything).at(0), "define hidden void @helper");
  CHECK(parts_with(ir_helper, "", Exports::all_but_hidden).at(0).empty());
}

TEST_CASE("the kernels that use function pointers share part 0") {
  const auto is_moved = [](std::string_view body) {
    const std::string globals =
        std::string(ir_helper) + "@functions = internal constant ptr @helper\n" +
        "define internal void @calls(ptr %0) {\n  call void %0()\n  ret void\n}\n";
    return parts_with(globals, body).at(1).empty();
  };
  CHECK(is_moved("  call void %0()"));
  CHECK(is_moved("  call void @calls(ptr %0)"));
  CHECK(is_moved("  store ptr @helper, ptr %0"));
  CHECK(is_moved("  %2 = load ptr, ptr @functions"));
  CHECK_FALSE(is_moved("  call void @helper()"));

  const std::string stored =
      "  %2 = alloca ptr, addrspace(5)\n  %3 = addrspacecast ptr addrspace(5) %2 to ptr\n"
      "  call void @helper()\n  store ptr @helper, ptr %3, align 8\n";
  CHECK_FALSE(is_moved(stored + "  %30 = load ptr, ptr %0"));
  CHECK(is_moved(stored + "  %4 = load ptr, ptr %3"));
  CHECK(is_moved(stored + "  %4 = load ptr, ptr addrspace(5) %2"));
  CHECK(is_moved(stored + "  store ptr %3, ptr %0"));
}

TEST_CASE("another part's kernel is declared, and metadata brings in no function") {
  const Strings parts = parts_with(std::string(ir_helper) + "!0 = !{ptr @helper}\n",
                                   fmt::format("  store ptr @{}, ptr %0, !note !0", name_in(2)));
  CHECK_HAS(parts.at(1), fmt::format("declare protected amdgpu_kernel void @{}()", name_in(2)));
  CHECK_HAS(parts[1], "!0 = !{ptr poison}");
}

TEST_CASE("a module stays whole if its parts could be wrong, or would gain nothing") {
  CHECK(parts_of(ir_kernel(1, "")).empty());
  CHECK(parts_with("module asm \".text\"\n", "").empty());
  CHECK(parts_with("@v = global i32 0\n@a = alias i32, ptr @v\n", "").empty());
  CHECK(parts_with("", "  call void asm \"s_mov_b32 s0, v@abs32@lo\", \"\"()").empty());
  CHECK(parts_with("", "  call void @undeclared()").empty());
  CHECK(parts_with("syntax of a later LLVM\n", "").empty());
  CHECK(parts_of(ir_kernel(1, "") + "define amdgpu_kernel void @cut_short(").empty());
}

}  // namespace kgen::test
