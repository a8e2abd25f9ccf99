#include "generator/report/llvm_programs.h"

#include <fmt/format.h>

#include "rules/amdgpu/code_object.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"
#include "rules/base/scratch_folder.h"
#include "rules/toolchain/find.h"

namespace kgen {
namespace {

std::optional<std::string> find_llvm_program(const Toolchain& toolchain, const std::string& name) {
  for (const std::string& candidate :
       {toolchain.llvm_root + "/bin/" + name, fmt::format("{}-{}", name, toolchain.llvm_version[0]),
        name}) {
    if (std::optional<std::string> path = find_program(candidate)) return path;
  }
  return std::nullopt;
}

// The program would take other names for options, types or several words.
bool is_mangled(const std::string& symbol) {
  return symbol.starts_with("_Z") && std::ranges::all_of(symbol, [](char letter) {
           return is_word_letter(letter) || letter == '.' || letter == '$';
         });
}

}  // namespace

std::string run_llvm(const Strings& command, const std::string& folder) {
  ProcessResult result =
      run_process(command, {.folder = folder, .environment = toolchain_environment()});
  if (result.ok()) return std::move(result.output);
  fmt::print(stderr, "{}", result.output);
  throw Failure(fmt::format("{} failed", file_name_of(command[0])), "fix the error that it prints");
}

std::string llvm_program(const Toolchain& toolchain, const std::string& name) {
  if (std::optional<std::string> path = find_llvm_program(toolchain, name)) return *path;
  throw Failure(fmt::format("cannot find {} in '{}/bin' or on the path", name, toolchain.llvm_root),
                fmt::format("install it (llvm-{} on Debian)", toolchain.llvm_version[0]));
}

Strings demangle_all(const Toolchain& toolchain, Strings symbols) {
  Strings mangled;
  std::ranges::copy_if(symbols, std::back_inserter(mangled), is_mangled);
  Strings names;
  const std::optional<std::string> program = find_llvm_program(toolchain, "llvm-cxxfilt");
  if (program && !mangled.empty()) {
    const ScratchFolder scratch;
    const std::string list = scratch.path() + "/symbols";
    write_file(list, join(mangled, "\n"));
    const ProcessResult result = run_process({*program, "@" + list});
    if (result.ok()) names = split(result.output, "\n");
  }
  auto name = names.begin();
  for (std::string& symbol : symbols) {
    symbol = names.size() == mangled.size() && is_mangled(symbol) ? *name++ : demangle(symbol);
  }
  return symbols;
}

}  // namespace kgen
