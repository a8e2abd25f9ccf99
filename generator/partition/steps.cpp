#include "generator/partition/steps.h"

#include <fmt/format.h>

#include "rules/tools/lld.h"

namespace kgen {
namespace {

Recipe relocatable_link(const Toolchain& toolchain, std::string_view title, Work work) {
  Recipe recipe = join_host_objects(toolchain);
  recipe.title = title;
  recipe.makes = FileType::device_object;
  recipe.work = work;
  // It reads a part's text, or compiles the source in place of all parts.
  recipe.tools.push_back(Tool::clang);
  return recipe.add({"-m", "elf64_amdgpu", "--threads=1"});
}

}  // namespace

Strings later_parts(const std::string& first, size_t count) {
  const size_t extension = first.rfind('.');
  Strings paths;
  for (size_t index = 1; index < count; ++index) {
    paths.push_back(
        fmt::format("{}-{}{}", first.substr(0, extension), index, first.substr(extension)));
  }
  return paths;
}

Strings ir_converter(const PlainCall& call) {
  // The order of a value's uses can move instructions.
  return {call.compiler.at(0),
          "-cc1",
          "-triple",
          call.triple(),
          "-disable-llvm-passes",
          "-disable-llvm-verifier",
          "-disable-free",
          "-emit-llvm-uselists",
          "-x",
          "ir"};
}

Recipe print_module(const PlainCall& call) {
  Recipe recipe{.title = "PARTITION", .makes = FileType::ir_text, .tools = {Tool::clang}};
  return recipe.add(ir_converter(call)).add({"-emit-llvm"}).reads_inputs().writes_output();
}

Recipe generate_linked_part(const Toolchain& toolchain, const PlainCall& call) {
  Recipe recipe = relocatable_link(toolchain, "CODEGEN", Work::heavy);
  for (const std::string& word : call.linker) {
    if (!word.starts_with("--lto-partitions")) recipe.add({word}, from_driver);
  }
  return recipe;
}

Recipe merge_parts(const Toolchain& toolchain) {
  return relocatable_link(toolchain, "MERGE", Work::open);
}

}  // namespace kgen
