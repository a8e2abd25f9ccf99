#include "rules/foreign_ir.h"

#include <fmt/format.h>

#include "rules/system/failure.h"
#include "rules/system/files.h"
#include "rules/system/process.h"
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

std::string text_of(const std::string& clang, const std::string& path) {
  std::string bytes = read_file(path);
  if (!bytes.starts_with("BC\xC0\xDE")) return bytes;
  ProcessResult result =
      run_process({clang, "-x", "ir", fmt::format("--target={}", device_triple), "-nogpulib", "-w",
                   "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-", path},
                  {.environment = toolchain_environment()});
  if (result.ok()) return std::move(result.output);
  throw Failure(
      fmt::format("clang cannot read this bitcode: {}", split(result.output + "\n ", "\n").at(0)),
      "bitcode needs an LLVM at least as new as the one that wrote it");
}

}  // namespace

ForeignIr ForeignIr::read(const std::string& clang, const std::string& path) {
  const std::string text = text_of(clang, path);
  return {values_after(text, R"("target-cpu"=")", '"'),
          values_after(text, R"(_code_object_version", i32 )", '}')};
}

void ForeignIr::require(const std::string& name, const TargetId& id,
                        int code_object_version) const {
  for (const std::string& chip : chips) {
    if (chip == id.chip || chip.empty() || chip == "generic") continue;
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
