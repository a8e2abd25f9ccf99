#include "rules/toolchain/compiler.h"

#include <fmt/format.h>

#include "rules/base/paths.h"
#include "rules/toolchain/probe.h"

namespace kgen {
namespace {

constexpr int oldest_code_object_version = 4;
constexpr int newest_code_object_version = 6;

constexpr std::string_view question = R"(
#ifdef __AMDGCN_WAVEFRONT_SIZE
__attribute__((device)) int defines_wavefront_size;
#endif
)";

std::optional<Problem> problem_of(const Compiler& compiler, const ProcessResult& result) {
  const std::string hint =
      fmt::format("pass --llvm-path with the folder of LLVM {} or newer", oldest_llvm);
  if (compiler.version[0] != 0 && compiler.version[0] < oldest_llvm) {
    return Problem{fmt::format("'{}' is clang {}, and the oldest supported is {}", compiler.path,
                               version_text(compiler.version), oldest_llvm),
                   hint};
  }
  if (!result.ok() || compiler.real_program.empty() || compiler.default_code_object_version == 0) {
    return Problem{fmt::format("'{}' does not work as a clang for AMDGPU: {}", compiler.path,
                               first_error(result)),
                   hint};
  }
  return std::nullopt;
}

}  // namespace

Compiler probe_compiler(const std::string& clang) {
  const auto [process, module] = compile_to_ir(
      clang, {"-v", "-x", "hip", "--cuda-device-only", "-nogpuinc", "-nogpulib"}, question);
  const std::string& output = process.output;
  // The module's flag counts in hundreds.
  const std::string_view flag = text_after(module, "_code_object_version\", i32 ");
  Compiler compiler{.path = clang,
                    .version = version_in(output),
                    .host_triple = std::string(text_after(output, "\nTarget: ")),
                    .gcc_installation = gcc_installation_in(output),
                    .default_code_object_version = static_cast<int>(
                        parse_integer(flag.substr(0, flag.find('}'))).value_or(0) / 100),
                    .defines_wavefront_size = contains(module, "defines_wavefront_size")};
  compiler.configuration_files = configuration_files_in(output);
  const std::vector<Strings> commands = front_end_commands(output);
  const Strings arguments = commands.empty() ? Strings() : commands[0];
  if (!arguments.empty()) {
    compiler.real_program = real_path(arguments[0]);
    compiler.configuration_folders.emplace_back(parent_of(arguments[0]));
  }
  for (const char* owner : {"System", "User"}) {
    const std::string_view folder =
        text_after(output, fmt::format("\n{} configuration file directory: ", owner));
    if (!folder.empty()) compiler.configuration_folders.emplace_back(folder);
  }
  for (size_t index = 1; index < arguments.size(); ++index) {
    if (arguments[index - 1] == "-resource-dir") compiler.resource_dir = arguments[index];
  }
  compiler.problem = problem_of(compiler, process);
  return compiler;
}

std::vector<int> probe_code_object_versions(const Compiler& compiler) {
  const auto accepts = [&](int version) {
    Strings argv{compiler.path, "-###", "-c", fmt::format("-mcode-object-version={}", version)};
    append(argv, device_flags("c"));
    argv.emplace_back("/dev/null");
    // Under -###, clang 16 reports an error and still exits 0.
    const ProcessResult result = ask(argv);
    return result.ok() && !contains(result.output, "error:");
  };
  const int own = compiler.default_code_object_version;
  std::vector<int> versions;
  for (int version = oldest_code_object_version;
       version <= std::max(own, newest_code_object_version); ++version) {
    if (version == own || accepts(version)) versions.push_back(version);
  }
  return versions;
}

Strings probe_cxx_include_dirs(const Compiler& compiler) {
  return include_dirs_in(
      ask({compiler.path, "-v", "-fsyntax-only", "-x", "c++", "/dev/null"}).output);
}

}  // namespace kgen
