#include "rules/tools/foreign_ir.h"

#include <fmt/format.h>

#include "rules/amdgpu/generic_targets.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/process.h"
#include "rules/toolchain/find.h"

namespace kgen {
namespace {

// Each text between `before` and the next `end`.
Strings values_after(std::string_view text, std::string_view before, char end) {
  Strings values;
  for (size_t at = 0; (at = text.find(before, at)) != std::string_view::npos;) {
    at += before.size();
    append_new(values, std::string(text.substr(at, text.find(end, at) - at)));
  }
  return values;
}

ProcessResult print_module(const std::string& clang, const Strings& input) {
  Strings argv{clang,
               fmt::format("--target={}", device_triple),
               "--no-default-config",
               "-nogpulib",
               "-S",
               "-emit-llvm",
               "-Xclang",
               "-disable-llvm-passes",
               "-o",
               "-"};
  append(argv, input);
  return run_process(argv, {.environment = toolchain_environment()});
}

std::string disassemble(const std::string& clang, const std::string& path) {
  ProcessResult result = print_module(clang, {"-w", "-x", "ir", path});
  if (result.ok()) return std::move(result.output);
  throw Failure(
      fmt::format("clang cannot read this bitcode: {}", split(result.output + "\n ", "\n").at(0)),
      "bitcode needs an LLVM at least as new as the one that wrote it");
}

Strings triples_in_text(std::string_view text) {
  Strings triples;
  for (const std::string& rest : values_after("\n" + std::string(text), "\ntarget triple", '\n')) {
    append(triples, values_after(rest, "= \"", '"'));
  }
  return triples;
}

// Clang replaces the triple of a module that it compiles, but not of one that it links in: LLVM 23
// gives that triple to the result, and older ones name it in a warning.
Strings triples_in_bitcode(const std::string& clang, const std::string& path) {
  const std::string output =
      print_module(clang, {"-Xclang", "-mcode-object-version=none", "-Xclang",
                           "-mlink-bitcode-file", "-Xclang", path, "-x", "c", "/dev/null"})
          .output;
  Strings triples = triples_in_text(output);
  append(triples, values_after(output, path + "' is '", '\''));
  return triples;
}

// `amdgpu9.0a` names gfx90a, and `amdgpu9.4` and `amdgpu11` name generic targets. Empty for a
// triple that names none.
std::string target_in(std::string_view triple) {
  constexpr std::string_view architecture = "amdgpu";
  if (!triple.starts_with(architecture)) return {};
  const Strings version =
      split(triple.substr(0, triple.find('-')).substr(architecture.size()), ".");
  if (version.empty()) return {};
  const bool is_chip = version.size() == 2 && version[1].size() > 1;
  return is_chip ? "gfx" + join(version, "") : fmt::format("gfx{}-generic", join(version, "-"));
}

// The families before gfx9 have no generic target, and go by their first digit.
bool covers(const std::string& family, const std::string& chip) {
  if (is_known_generic_target(family)) return generic_target_of(chip) == family;
  return matches_pattern("gfx[678]-generic", family) && chip.starts_with(family.substr(0, 4) + "0");
}

}  // namespace

ForeignIr ForeignIr::read(const std::string& clang, const std::string& path) {
  std::string text = read_file(path);
  const bool is_bitcode = text.starts_with("BC\xC0\xDE");
  if (is_bitcode) text = disassemble(clang, path);
  ForeignIr ir{.chips = values_after(text, R"("target-cpu"=")", '"'),
               .code_object_versions = values_after(text, R"(_code_object_version", i32 )", '}')};
  std::erase_if(ir.chips,
                [](const std::string& chip) { return chip.empty() || chip == "generic"; });
  // Asking takes a second process, and a triple can say no more than its functions do.
  if (is_bitcode && !ir.chips.empty()) return ir;
  for (const std::string& triple :
       is_bitcode ? triples_in_bitcode(clang, path) : triples_in_text(text)) {
    if (std::string target = target_in(triple); !target.empty())
      ir.triple_target = std::move(target);
  }
  return ir;
}

void ForeignIr::require(const std::string& name, const TargetId& id,
                        int code_object_version) const {
  Strings wanted = chips;
  if (!triple_target.empty() && !covers(triple_target, id.chip)) wanted.push_back(triple_target);
  for (const std::string& chip : wanted) {
    if (chip == id.chip) continue;
    throw Failure(
        fmt::format("'{}' was compiled for {}, not {}", name, chip, id.chip),
        "give each architecture its own file, with $(arch) in the path or with 'only_archs'");
  }
  for (const std::string& version : code_object_versions) {
    if (version == std::to_string(code_object_version * 100)) continue;
    throw Failure(fmt::format("'{}' has code object version {}, but the target has {}", name,
                              version.substr(0, 1), code_object_version),
                  fmt::format("set 'code_object_version: {}'", version.substr(0, 1)));
  }
}

}  // namespace kgen
