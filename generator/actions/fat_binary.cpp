// Puts a bundle where host code will look for it.
#include <fmt/format.h>

#include <set>

#include "generator/actions/action.h"
#include "generator/exec/tools.h"
#include "rules/amdgpu/elf.h"
#include "rules/base/failure.h"
#include "rules/toolchain/probe.h"
#include "rules/tools/ar.h"
#include "rules/tools/clang.h"

namespace kgen {
namespace {

std::string assembler_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    quoted += byte < ' ' || letter == '"' || letter == '\\' ? fmt::format("\\{:03o}", byte)
                                                            : std::string(1, letter);
  }
  return quoted + "\"";
}

std::string labels_for(const std::set<std::string>& symbols, std::string_view prefix) {
  std::string text;
  for (const std::string& symbol : symbols) {
    if (symbol.starts_with(prefix)) text += fmt::format(".globl {0}\n.hidden {0}\n{0}:\n", symbol);
  }
  return text;
}

Strings undefined_symbols_of(StepRun& step, const std::string& object) {
  if (ElfFile::is_elf(object)) {
    Strings names;
    for (const ElfSymbol& symbol : ElfFile(object).symbols()) {
      if (!symbol.defined) names.emplace_back(symbol.name);
    }
    return names;
  }
  // Under host LTO, it is bitcode.
  const std::string bitcode = step.scratch(".bc");
  const std::string text = step.scratch(".ll");
  write_file(bitcode, object);
  report_or_throw(
      step, run_locally(step, {step.command.at(0), "-x", "ir", "-w", "-S", "-emit-llvm", "-Xclang",
                               "-disable-llvm-passes", "-o", text, "--", bitcode}));
  return undefined_symbols_in(read_file(text));
}

}  // namespace

void run_fat_binary(StepRun& step, const FatBinarySpec& /*spec*/) {
  const std::string object = read_file(step.tool_inputs.at(0));
  const ElfFile file(object);
  constexpr std::string_view name = ".hip_fatbin";
  std::optional<std::string_view> rest = file.section(name);
  // Host code that registers no kernel or variable has no such section.
  if (!rest) return step.commit(object);
  if (!rest->starts_with(fat_binary_placeholder) ||
      rest->size() > fat_binary_placeholder.size() + 1) {
    throw Failure(fmt::format("'{}' holds more than the fat binary in '{}'", step.inputs[0], name),
                  "move the other data to another section");
  }
  // Older compilers end it with a zero.
  rest->remove_prefix(fat_binary_placeholder.size());
  step.commit(file.with_section(name, read_file(step.tool_inputs.at(1)).append(*rest)));
}

// Under `rdc`, each host object names the one bundle, and its handle, after its own source.
void run_fat_binary_stub(StepRun& step, const FatBinaryStubSpec& spec) {
  std::set<std::string> undefined;
  for (const std::string& input : step.inputs) {
    for (const ObjectBytes& object : objects_in(input)) {
      for (std::string& name : undefined_symbols_of(step, object.bytes)) {
        undefined.insert(std::move(name));
      }
    }
  }
  const std::string assembly = fmt::format(
      ".section .hip_gpubin_handle,\"aw\",%progbits\n.p2align 3\n{}.zero 8\n"
      ".section .hip_fatbin,\"a\",%progbits\n.p2align 12\n{}.incbin {}\n"
      ".text\n",
      labels_for(undefined, "__hip_gpubin_handle"), labels_for(undefined, "__hip_fatbin"),
      assembler_string(spec.bundle));
  // The first line keeps this file's name out of the object.
  step.commit(fmt::format("# 1 \"registration\"\n__asm__({});\n", assembler_string(assembly)));
}

}  // namespace kgen
