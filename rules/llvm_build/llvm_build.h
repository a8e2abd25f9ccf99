// The choices that describe a cut-down build of LLVM.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "rules/base/text.h"

namespace kgen {

using NamedValues = std::vector<std::pair<std::string, std::string>>;

// Each member has the name of its key in a project file. Folders are absolute.
struct LlvmBuild {
  // The llvm-project folder.
  std::string source;
  // LLVM's names, experimental or not; "Native" is the host's.
  Strings backends;
  // Those that the tools come from need no mention. One that supplies none of the tools is
  // installed whole, except clang and lld.
  Strings projects;
  Strings runtimes;
  Strings device_runtimes;
  // Name and folder; each is installed whole.
  NamedValues external_projects;
  // Programs' file names, such as ld.lld.
  Strings tools;
  // Install everything that the projects offer.
  bool all_tools = false;
  // Link the tools against one libLLVM.
  bool shared = false;
  std::string vendor;
  // Searched after the installation's own lib folder.
  Strings rpath;
  // Configure LLVM's test suites, which need all tools.
  bool tests = false;
  // Instruments LLVM itself; one of `llvm_sanitizers`.
  std::string sanitizer;
  // Adds debug information of this version to LLVM and the host's runtimes.
  std::optional<long long> dwarf;
  // Win over kgen's own settings.
  NamedValues cmake_defines;

  bool installs_everything() const { return all_tools || tests; }
};

// As LLVM_USE_SANITIZER spells them.
Strings llvm_sanitizers();

// What the rest of a project asks of the toolchain.
struct LlvmNeeds {
  // From `tool_names`.
  Strings tools;
  bool host_code = false;
};

// Lists only grow at their ends, so an index still names the item that the user wrote.
LlvmBuild with_defaults(LlvmBuild build, const LlvmNeeds& needs);

}  // namespace kgen
