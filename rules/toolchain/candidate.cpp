#include "rules/toolchain/candidate.h"

#include <fmt/format.h>

#include "rules/base/paths.h"
#include "rules/toolchain/chips.h"
#include "rules/toolchain/configuration.h"
#include "rules/toolchain/device_libraries.h"
#include "rules/toolchain/hip.h"
#include "rules/toolchain/probe.h"
#include "rules/toolchain/programs.h"

namespace kgen {

Candidate::Rank Candidate::rank() const {
  const auto programs = std::ranges::count_if(
      toolchain.programs, [](const Program& program) { return !program.problem; });
  return {!compiler.problem,
          !toolchain.program(Tool::lld).problem,
          !toolchain.device_libraries.problem,
          !toolchain.hip.problem,
          static_cast<int>(programs),
          place.preferred,
          fixes.empty(),
          compiler.version};
}

std::string Candidate::shortcoming(const Candidate& winner) const {
  if (compiler.problem) return compiler.problem->message;
  const Toolchain& better = winner.toolchain;
  if (toolchain.device_libraries.problem && !better.device_libraries.problem) {
    return toolchain.device_libraries.problem->message;
  }
  if (toolchain.hip.problem && !better.hip.problem) return toolchain.hip.problem->message;
  for (size_t index = 0; index < toolchain.programs.size(); ++index) {
    const std::optional<Problem>& problem = toolchain.programs.at(index).problem;
    if (problem && !better.programs.at(index).problem) return problem->message;
  }
  if (winner.place.preferred && !place.preferred) return "another comes first on PATH";
  if (!fixes.empty() && winner.fixes.empty()) return "it " + fixes[0];
  return fmt::format("clang {} is no newer", version_text(compiler.version));
}

Candidate sketch_candidate(ProbeLog& log, const SearchInputs& inputs, const Sdk& sdk,
                           const HipSdk& hip, const LlvmPlace& place) {
  Candidate candidate{.place = place, .compiler = probe_compiler(place.clang)};
  const Compiler& compiler = candidate.compiler;
  if (compiler.problem) return candidate;

  Toolchain& toolchain = candidate.toolchain;
  toolchain.llvm_root =
      place.root.empty() ? std::string(parent_of(parent_of(compiler.real_program))) : place.root;
  toolchain.llvm_version = compiler.version;
  toolchain.host_triple = compiler.host_triple;
  toolchain.default_code_object_version = compiler.default_code_object_version;
  toolchain.programs = locate_programs(log, inputs.options, compiler, toolchain.llvm_root);
  toolchain.device_libraries = locate_device_libraries(
      log, device_library_places(log, inputs, sdk, toolchain.llvm_root, compiler));
  toolchain.hip = hip;
  if (needs_wavefront_mend(hip, compiler)) {
    toolchain.hip.flags.push_back(wavefront_mend());
    candidate.fixes.emplace_back("lacks __AMDGCN_WAVEFRONT_SIZE, which these HIP headers read");
  }
  return candidate;
}

void put_to_trial(Candidate& candidate) {
  Compiler& compiler = candidate.compiler;
  Toolchain& toolchain = candidate.toolchain;
  DeviceLibraries& libraries = toolchain.device_libraries;
  candidate.tried = true;

  auto chips = in_background([&] { return probe_chips(compiler.path); });
  auto versions = in_background([&] { return probe_code_object_versions(compiler); });
  // The HIP compile is the longest probe, so it starts at once and is repeated in the rare case
  // that the libraries turn out to be unusable or to need a fix.
  const auto run_hip_trial = [&] {
    return toolchain.hip.problem ? HipTrial{toolchain.hip.problem}
                                 : try_hip(toolchain.hip, libraries, compiler);
  };
  auto pending = in_background([&] { return try_device_libraries(libraries, compiler); });
  HipTrial trial = run_hip_trial();
  if (const DeviceLibraries tried = pending.get(); tried != libraries) {
    if (tried.flags != libraries.flags) {
      candidate.fixes.emplace_back("leaves out device libraries that this ROCm release needs");
    }
    libraries = tried;
    trial = run_hip_trial();
  }

  toolchain.hip.problem = trial.problem;
  toolchain.conclusive = trial.conclusive;
  toolchain.system_include_dirs =
      trial.include_dirs.empty() ? probe_cxx_include_dirs(compiler) : trial.include_dirs;
  toolchain.configured_flag = probe_configured_flag(compiler, toolchain.hip, libraries);
  toolchain.code_object_versions = versions.get();
  toolchain.chips = chips.get();
  for (Chip& chip : toolchain.chips) {
    chip.has_device_library = has_library_for(libraries, chip.name);
  }
  if (toolchain.chips.empty()) {
    compiler.problem = {fmt::format("'{}' has no AMDGPU back end", compiler.path),
                        "pass --llvm-path with an LLVM whose LLVM_TARGETS_TO_BUILD has AMDGPU"};
  }
}

}  // namespace kgen
