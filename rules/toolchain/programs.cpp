#include "rules/toolchain/programs.h"

#include <fmt/format.h>

#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"
#include "rules/toolchain/configuration.h"
#include "rules/toolchain/probe.h"

namespace kgen {
namespace {

std::string package_of(Tool tool) {
  if (tool == Tool::lld) return "lld";
  return tool == Tool::bundler ? "clang-tools" : "llvm";
}

Program locate_sibling(ProbeLog& log, Tool tool, const Compiler& compiler,
                       const std::string& llvm_root, bool check_version) {
  const std::string_view name = tool_names.at(static_cast<size_t>(tool));
  const std::string path = join_path(join_path(llvm_root, "bin"), name);
  const int major = compiler.version[0];
  const std::string hint = fmt::format("install it ({}-{} on Debian), or pass --tool {}=PATH",
                                       package_of(tool), major, name);
  if (!log.has_file(path)) {
    return {.problem = Problem{fmt::format("cannot find {}: there is no '{}'", name, path), hint}};
  }
  if (check_version && parent_of(real_path(path)) != parent_of(compiler.real_program)) {
    const int found = version_in(ask({path, "--version"}).output)[0];
    if (found != 0 && found != major) {
      return {.problem = Problem{fmt::format("'{}' is from LLVM {}, but clang is from LLVM {}",
                                             path, found, major),
                                 hint}};
    }
  }
  return {.path = path};
}

Program locate_named(ProbeLog& log, Tool tool, const std::string& path) {
  if (log.has_file(path) && find_program(path)) return {.path = path};
  return {.problem = Problem{fmt::format("--tool {}={} names no program that can be run",
                                         tool_names.at(static_cast<size_t>(tool)), path),
                             "correct the path, or make the file executable"}};
}

bool is_base_library(std::string_view path) {
  static const Strings base{"libc",  "libm",     "libdl",    "libpthread",
                            "librt", "libgcc_s", "libstdc++"};
  const std::string_view name = file_name_of(path);
  return has(base, name.substr(0, name.find('.')));
}

// The loader lists them and exits. A static program runs instead, hence the harmless argument.
Strings shared_libraries_of(const std::string& program) {
  Strings libraries;
  for (const std::string& line : split(
           ask({program, "--version"}, {"LD_TRACE_LOADED_OBJECTS=1", "LD_PRELOAD"}).output, "\n")) {
    const std::string_view rest = text_after(line, " => ");
    const std::string_view path = rest.substr(0, rest.rfind(" (0x"));
    if (path.starts_with('/') && !is_base_library(path)) libraries.emplace_back(path);
  }
  return libraries;
}

}  // namespace

Programs locate_programs(ProbeLog& log, const ToolchainOptions& options, const Compiler& compiler,
                         const std::string& llvm_root) {
  const bool told_to_mix = !options.tool(Tool::clang).empty() && !options.llvm_path.empty();
  Programs programs{Program{.path = compiler.path}};
  for (size_t index = 1; index < programs.size(); ++index) {
    const auto tool = static_cast<Tool>(index);
    programs.at(index) = options.tool(tool).empty()
                             ? locate_sibling(log, tool, compiler, llvm_root, !told_to_mix)
                             : locate_named(log, tool, options.tool(tool));
  }
  return programs;
}

void watch_programs(ProbeLog& log, const Compiler& compiler, Programs& programs) {
  for (Program& program : programs) {
    if (program.problem) continue;
    const bool is_clang = program.path == compiler.path;
    const std::string& real = is_clang ? compiler.real_program : program.path;
    Strings files = shared_libraries_of(real);
    append(files, {program.path, real});
    if (is_clang) append(files, survey_configuration_files(log, compiler));
    for (const std::string& file : files) {
      program.release = hash_of(to_hex(log.content_of(file)), program.release);
      program.identity =
          hash_of(Strings{real_path(file), to_hex(program.release)}, program.identity);
    }
  }
}

void watch_gcc(ProbeLog& log, const std::string& installation) {
  if (installation.empty()) return;
  const std::string versions(parent_of(real_path(installation)));
  log.matches(versions, "*");
}

}  // namespace kgen
