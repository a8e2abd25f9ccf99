// What is known of one LLVM installation and the ROCm parts beside it, as plain data.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/base/hash.h"
#include "rules/base/text.h"

namespace kgen {

enum class Tool : std::uint8_t { clang, lld, llvm_link, opt, bundler, objcopy, ar };

// The programs' file names, in the order of Tool; `--tool NAME=PATH` takes them.
inline constexpr std::array<std::string_view, 7> tool_names{
    "clang", "ld.lld", "llvm-link", "opt", "clang-offload-bundler", "llvm-objcopy", "llvm-ar"};

inline constexpr int oldest_llvm = 16;

// Major, minor, patch.
using Version = std::array<int, 3>;

// Why a part cannot be used: what was tried, and the option or package that fixes it.
struct Problem {
  std::string message;
  std::string hint;

  bool operator==(const Problem&) const = default;
};

struct Program {
  // Absolute; empty when there is a problem.
  std::string path;
  std::optional<Problem> problem;
  // Covers the content and place of the program, its shared libraries and its configuration files.
  Hash identity = 0;
  // The same, but equal on every machine that has these files: for shared caches.
  Hash release = 0;

  bool operator==(const Program&) const = default;
};

struct Chip {
  std::string name;
  // The target features that it has, sorted: sramecc, xnack.
  Strings features;
  bool has_device_library = false;

  bool operator==(const Chip&) const = default;
};

struct DeviceLibraries {
  std::string folder;
  std::optional<Problem> problem;
  // What a clang call needs in order to link them, with the fixes. Not for a host pass.
  Strings flags;
  std::vector<int> code_object_versions;
  // Covers the libraries' content.
  Hash identity = 0;

  bool operator==(const DeviceLibraries&) const = default;
};

struct HipSdk {
  std::string root;
  std::optional<Problem> problem;
  Version version{};
  // What every HIP compile needs in order to use these headers and no others, with the fixes for
  // known mismatches. Holds nothing about device libraries or architectures.
  Strings flags;
  // The path of libamdhip64, which an SDK may lack.
  std::string runtime;
  std::optional<Problem> runtime_problem;

  bool operator==(const HipSdk&) const = default;
};

// What the search saw at `path`, or with a `pattern`, which names it saw in that folder.
struct Observation {
  std::string path;
  std::string pattern;
  Hash fingerprint = 0;

  bool operator==(const Observation&) const = default;
  void serialize(auto& members) { members(path, pattern, fingerprint); }
};

struct Toolchain {
  // When clang has a problem, nothing else is filled in but `reasons`.
  std::array<Program, tool_names.size()> programs;
  // The folder that holds bin/clang.
  std::string llvm_root;
  Version llvm_version{};
  std::string host_triple;
  std::vector<Chip> chips;
  std::vector<int> code_object_versions;
  int default_code_object_version = 0;
  DeviceLibraries device_libraries;
  HipSdk hip;
  // The sets of a project's own flags, such as --sysroot, under which the HIP headers were tried.
  std::vector<Strings> project_flags;
  // The folders that a HIP compile (or else a C++ one) searches for <headers>, in order, under
  // each of those sets in turn; real paths.
  Strings system_include_dirs;
  // The first front-end option of a HIP compile that the driver's configuration files add, remove
  // or change, apart from search folders; or else of code generation from IR. Empty when there is
  // none.
  std::string configured_flag;
  // The command-line arguments that choose this toolchain again under any environment.
  Strings pinned_arguments;
  // How each part was chosen and what was passed over, a sentence each.
  Strings reasons;
  // The result holds for as long as these do. Empty when there is no compiler.
  std::vector<Observation> observations;
  // False when a problem may go away with no change to anything that was observed.
  bool conclusive = true;

  bool operator==(const Toolchain&) const = default;

  const Program& program(Tool tool) const { return programs.at(static_cast<size_t>(tool)); }
  const std::string& path(Tool tool) const { return program(tool).path; }

  const Chip* find_chip(std::string_view name) const {
    const auto found = std::ranges::find(chips, name, &Chip::name);
    return found == chips.end() ? nullptr : &*found;
  }
};

}  // namespace kgen
