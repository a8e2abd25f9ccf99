#include "rules/toolchain/project_flags.h"

#include "rules/base/paths.h"
#include "rules/toolchain/hip.h"
#include "rules/toolchain/programs.h"

namespace kgen {
namespace {

struct ToolchainFlag {
  // The spelling that its value follows in the same argument.
  std::string_view joined;
  // The spelling before a separate value, if it has one.
  std::string_view separate;
  bool names_folder = false;
};

constexpr std::array<ToolchainFlag, 11> toolchain_flags{
    {{"--gcc-install-dir=", "", true},
     {"--gcc-toolchain=", "", true},
     {"--gcc-triple=", ""},
     {"--sysroot=", "--sysroot", true},
     {"-isysroot", "-isysroot", true},
     {"-resource-dir=", "-resource-dir", true},
     {"-stdlib++-isystem", "-stdlib++-isystem", true},
     {"-stdlib=", ""},
     {"--stdlib=", "--stdlib"},
     {"--target=", "-target"},
     {"--no-default-config", ""}}};

}  // namespace

Strings toolchain_flags_among(const Strings& flags, const std::string& working_folder) {
  Strings found;
  for (size_t index = 0; index < flags.size(); ++index) {
    const std::string& flag = flags[index];
    // The next argument is for another program, or for one pass.
    if (flag.starts_with("-X") || flag == "-mllvm") ++index;
    for (const auto& [joined, separate, names_folder] : toolchain_flags) {
      const bool is_separate = !separate.empty() && flag == separate && index + 1 < flags.size();
      if (!is_separate && !flag.starts_with(joined)) continue;
      std::string value = is_separate ? flags[++index] : flag.substr(joined.size());
      if (names_folder && !value.empty()) value = absolute_path(join_path(working_folder, value));
      found.push_back(std::string(joined) + value);
      break;
    }
  }
  return found;
}

Toolchain tried_with_project_flags(Toolchain toolchain, const std::vector<Strings>& flag_sets) {
  // There is no compiler, or there are no headers to try.
  if (toolchain.hip.flags.empty()) return toolchain;
  const HipTrial bare{toolchain.hip.problem, toolchain.conclusive, toolchain.system_include_dirs};
  toolchain.project_flags = flag_sets;
  toolchain.hip.problem.reset();
  toolchain.conclusive = true;
  toolchain.system_include_dirs.clear();

  ProbeLog log;
  for (const Strings& flags : flag_sets) {
    HipTrial trial = bare;
    if (!flags.empty()) {
      HipSdk hip = toolchain.hip;
      append(hip.flags, flags);
      const Compiler compiler{.path = toolchain.path(Tool::clang),
                              .version = toolchain.llvm_version,
                              .default_code_object_version = toolchain.default_code_object_version};
      trial = try_hip(hip, toolchain.device_libraries, compiler);
      watch_gcc(log, trial.gcc_installation);
      for (const std::string& folder : trial.sought_dirs) log.has_folder(folder);
    }
    // The driver has refused the flags, and will say so again in the build.
    if (trial.include_dirs.empty()) trial = {trial.problem, false, bare.include_dirs};
    for (const std::string& folder : trial.include_dirs) {
      append_new(toolchain.system_include_dirs, folder);
    }
    // Sound headers stay usable, since the project's other flags may supply what the trial lacked.
    if (!bare.problem) trial.conclusive = trial.conclusive || !trial.sought_dirs.empty();
    if (bare.problem && !toolchain.hip.problem) toolchain.hip.problem = trial.problem;
    toolchain.conclusive = toolchain.conclusive && trial.conclusive;
  }
  append(toolchain.observations, log.observations());
  return toolchain;
}

}  // namespace kgen
