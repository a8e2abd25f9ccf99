// Turns the choices of an LLVM build into CMake variables.
#include "rules/llvm_build/cache_file.h"

#include <fmt/format.h>

#include <cctype>
#include <map>

#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/llvm_build/selection.h"

namespace kgen {
namespace {

using Variables = std::map<std::string, std::string>;

std::string cmake_string(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    // A cache script runs under the oldest policies, which also expand @NAME@.
    if (contains("\\\"$@", {&letter, 1})) result += '\\';
    result += letter;
  }
  return result + '"';
}

std::string on_if(bool condition) { return condition ? "ON" : "OFF"; }

void extend(std::string& value, std::string_view separator, std::string_view more) {
  if (!value.empty()) value += separator;
  value += more;
}

void set_backends(const LlvmBuild& build, const LlvmSource& source, Variables& variables) {
  for (const std::string& backend : build.backends) {
    const bool experimental = has(source.experimental_backends, backend);
    extend(variables[experimental ? "LLVM_EXPERIMENTAL_TARGETS_TO_BUILD" : "LLVM_TARGETS_TO_BUILD"],
           ";", backend);
  }
}

void set_projects(const LlvmBuild& build, const LlvmSource& source, Variables& variables) {
  const Strings projects = enabled_projects(build, source);
  variables["LLVM_ENABLE_PROJECTS"] = join(projects, ";");
  // clang links these in when they are on, and no kernel needs them.
  const bool analyzer = build.installs_everything() || has(projects, "clang-tools-extra") ||
                        has(build.tools, "clang-check") || has(build.tools, "clang-extdef-mapping");
  variables["CLANG_ENABLE_STATIC_ANALYZER"] = on_if(analyzer);
  variables["CLANG_ENABLE_ARCMT"] = on_if(build.installs_everything());

  for (const auto& [name, folder] : build.external_projects) {
    std::string upper = replace_all(name, "-", "_");
    for (char& letter : upper) letter = static_cast<char>(std::toupper(letter));
    extend(variables["LLVM_EXTERNAL_PROJECTS"], ";", name);
    variables[fmt::format("LLVM_EXTERNAL_{}_SOURCE_DIR", upper)] = folder;
  }
}

void set_runtimes(const LlvmBuild& build, Variables& variables) {
  variables["LLVM_ENABLE_RUNTIMES"] = join(build.runtimes, ";");
  // Or its build writes into the source tree.
  if (has(build.runtimes, "openmp")) variables["LIBOMP_COPY_EXPORTS"] = "OFF";
  if (build.device_runtimes.empty()) return;

  const std::string triple = "amdgcn-amd-amdhsa";
  const auto device = [&](std::string_view name) -> std::string& {
    return variables[fmt::format("RUNTIMES_{}_{}", triple, name)];
  };
  variables["LLVM_RUNTIME_TARGETS"] = build.runtimes.empty() ? triple : "default;" + triple;
  device("LLVM_ENABLE_RUNTIMES") = join(build.device_runtimes, ";");
  for (const std::string& runtime : build.device_runtimes) {
    // A runtime that needs settings of its own on a GPU ships them.
    for (const char* name : {"GPU", "AMDGPU"}) {
      const std::string cache =
          join_path(build.source, fmt::format("{}/cmake/caches/{}.cmake", runtime, name));
      if (is_file(cache)) extend(device("CACHE_FILES"), ";", cache);
    }
  }
  if (has(build.device_runtimes, "flang-rt")) {
    device("FLANG_RT_LIBC_PROVIDER") = "llvm";
    device("FLANG_RT_LIBCXX_PROVIDER") = "llvm";
  }
}

// Adds to the flags that the user has set.
void add_debug_information(long long version, Variables& variables) {
  for (const char* name : {"CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS"}) {
    extend(variables[name], " ", fmt::format("-gdwarf-{}", version));
    extend(variables["RUNTIMES_CMAKE_ARGS"], ";", fmt::format("-D{}={}", name, variables[name]));
  }
}

Variables variables_of(const LlvmBuild& build, const LlvmSource& source) {
  Variables variables{{"CMAKE_BUILD_TYPE", "Release"},
                      {"BUILD_TESTING", on_if(build.tests)},
                      {"LLVM_INCLUDE_TESTS", on_if(build.tests)},
                      {"LLVM_INCLUDE_BENCHMARKS", "OFF"},
                      {"LLVM_INCLUDE_DOCS", "OFF"},
                      {"LLVM_INCLUDE_EXAMPLES", "OFF"},
                      {"LLVM_INSTALL_UTILS", "ON"},
                      // The tools' bytes must not depend on the state of a repository.
                      {"LLVM_APPEND_VC_REV", "OFF"},
                      {"LLVM_BUILD_LLVM_DYLIB", on_if(build.shared)},
                      {"LLVM_LINK_LLVM_DYLIB", on_if(build.shared)}};
  set_backends(build, source, variables);
  set_projects(build, source, variables);
  set_runtimes(build, variables);
  if (!build.installs_everything()) {
    variables["LLVM_DISTRIBUTION_COMPONENTS"] = join(install_components(build, source), ";");
  }
  if (!build.vendor.empty()) variables["PACKAGE_VENDOR"] = build.vendor;
  if (!build.sanitizer.empty()) variables["LLVM_USE_SANITIZER"] = build.sanitizer;
  if (!build.rpath.empty()) {
    variables["CMAKE_INSTALL_RPATH"] = "$ORIGIN/../lib;" + join(build.rpath, ";");
  }
  for (const auto& [name, value] : build.cmake_defines) variables[name] = value;
  if (build.dwarf) add_debug_information(*build.dwarf, variables);
  return variables;
}

// Removes what Windows lacks, and names it.
Strings fit_to_windows(LlvmBuild& build) {
  Strings dropped;
  if (std::exchange(build.shared, false)) dropped.emplace_back("shared");
  if (!std::exchange(build.rpath, {}).empty()) dropped.emplace_back("rpath");
  if (std::exchange(build.dwarf, std::nullopt)) dropped.emplace_back("dwarf");
  for (const char* runtime : {"libcxx", "libcxxabi", "libunwind", "llvm-libgcc", "offload"}) {
    if (std::erase(build.runtimes, runtime) > 0) dropped.emplace_back(runtime);
  }
  return dropped;
}

// Sets those of `variables` that `other` shares, or else those that it does not.
std::string assignments(const Variables& variables, const Variables& other, bool shared) {
  std::string text;
  for (const auto& [name, value] : variables) {
    if ((other.contains(name) && other.at(name) == value) != shared) continue;
    text += fmt::format("{}set({} {} CACHE STRING \"\" FORCE)\n", shared ? "" : "  ", name,
                        cmake_string(value));
  }
  return text;
}

constexpr std::string_view layout = R"(# Written by kgen. To use it alone:
#   cmake -G Ninja -C THIS_FILE -S llvm-project/llvm -B build -DCMAKE_INSTALL_PREFIX=SDK/lib/llvm
#   cmake --build build --target {targets}

{common}
if(WIN32)
{windows}  if("$ENV{{PROCESSOR_ARCHITECTURE}}" STREQUAL "ARM64")
    set(kgen_host_triple aarch64-pc-windows-msvc)
  else()
    set(kgen_host_triple x86_64-pc-windows-msvc)
  endif()
else()
{others}  execute_process(COMMAND sh {guess}
    OUTPUT_VARIABLE kgen_host_triple OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()

# Without the host's back end LLVM leaves this empty, but HIP device code takes its types from it.
set(LLVM_DEFAULT_TARGET_TRIPLE "${{kgen_host_triple}}" CACHE STRING "")
)";

}  // namespace

std::string llvm_cache_file(const LlvmBuild& build, const LlvmSource& source) {
  LlvmBuild windows_build = build;
  const Strings dropped = fit_to_windows(windows_build);
  const Variables windows = variables_of(windows_build, source);
  const Variables others = variables_of(build, source);

  std::string windows_text = assignments(windows, others, false);
  if (!dropped.empty()) {
    windows_text +=
        fmt::format("  message(WARNING \"Left out on Windows: {}\")\n", join(dropped, ", "));
  }
  return fmt::format(
      layout, fmt::arg("targets", join(install_targets(build, source), " ")),
      fmt::arg("common", assignments(others, windows, true)), fmt::arg("windows", windows_text),
      fmt::arg("others", assignments(others, windows, false)),
      fmt::arg("guess", cmake_string(join_path(build.source, "llvm/cmake/config.guess"))));
}

}  // namespace kgen
