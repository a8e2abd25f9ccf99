#include "rules/toolchain/find.h"

#include <fmt/format.h>

#include "rules/base/look_log.h"
#include "rules/base/paths.h"
#include "rules/toolchain/cache.h"
#include "rules/toolchain/candidate.h"
#include "rules/toolchain/device_libraries.h"
#include "rules/toolchain/hip.h"
#include "rules/toolchain/probe.h"
#include "rules/toolchain/programs.h"
#include "rules/toolchain/project_flags.h"

namespace kgen {
namespace {

std::vector<Candidate> sketch_all(ProbeLog& log, const SearchInputs& inputs, const Sdk& sdk,
                                  const std::vector<LlvmPlace>& places) {
  const HipSdk hip = locate_hip(log, sdk);
  std::vector<std::future<Candidate>> sketches;
  sketches.reserve(places.size());
  for (const LlvmPlace& place : places) {
    sketches.push_back(
        in_background([&] { return sketch_candidate(log, inputs, sdk, hip, place); }));
  }
  std::vector<Candidate> candidates;
  candidates.reserve(places.size());
  for (std::future<Candidate>& sketch : sketches) candidates.push_back(sketch.get());
  return candidates;
}

// A trial can only lower a rank, so the leader has won once it has had its own.
const Candidate* choose(std::vector<Candidate>& candidates) {
  while (true) {
    const auto leader = std::ranges::max_element(candidates, {}, &Candidate::rank);
    if (leader == candidates.end() || leader->compiler.problem) return nullptr;
    if (leader->tried) return &*leader;
    put_to_trial(*leader);
  }
}

Toolchain without_compiler(const std::vector<Candidate>& candidates, const Strings& tried) {
  Toolchain toolchain;
  Problem problem{
      "cannot find clang: there is no bin/clang in " + join(tried, ", "),
      fmt::format("install LLVM {} or newer (clang-19 lld-19 llvm-19 clang-tools-19 on Debian), "
                  "or pass --llvm-path or --rocm-path",
                  oldest_llvm)};
  Strings messages;
  for (const Candidate& candidate : candidates) {
    messages.push_back(candidate.compiler.problem->message);
    toolchain.reasons.push_back(fmt::format("Passed over: {}.", messages.back()));
  }
  if (!messages.empty()) problem.message = "cannot find a usable clang: " + join(messages, "; ");
  if (candidates.size() == 1) problem = *candidates[0].compiler.problem;
  toolchain.programs.fill({.problem = problem});
  return toolchain;
}

std::string_view origin_of(const Candidate& winner, const ToolchainOptions& options, size_t count) {
  if (!options.llvm_path.empty()) return "from --llvm-path";
  if (!options.tool(Tool::clang).empty()) return "the home of --tool clang";
  if (winner.place.from_variable) return "from HIP_CLANG_PATH";
  if (winner.place.preferred) return "from PATH";
  return count == 1 ? "the only one to consider" : "the best match for the headers and libraries";
}

Strings reasons_for(const Candidate& winner, const std::vector<Candidate>& candidates,
                    const ToolchainOptions& options, const Sdk& sdk) {
  const Toolchain& toolchain = winner.toolchain;
  Strings reasons{sdk.reason,
                  fmt::format("LLVM {} is in {}, {}.", version_text(toolchain.llvm_version),
                              toolchain.llvm_root, origin_of(winner, options, candidates.size()))};
  for (const Candidate& other : candidates) {
    if (&other == &winner) continue;
    reasons.push_back(
        fmt::format("Passed over {}: {}.", other.place.root, other.shortcoming(winner)));
  }
  for (size_t index = 0; index < options.tools.size(); ++index) {
    if (options.tools.at(index).empty()) continue;
    reasons.push_back(
        fmt::format("{} is {}, from --tool.", tool_names.at(index), options.tools.at(index)));
  }
  if (!toolchain.device_libraries.folder.empty()) {
    reasons.push_back(fmt::format("The device libraries are in {}, {}.",
                                  toolchain.device_libraries.folder,
                                  options.device_lib_path.empty() ? "the first place that has any"
                                                                  : "from --device-lib-path"));
  }
  for (const std::string& fix : winner.fixes) {
    reasons.push_back(fmt::format("Mended: clang {} {}.", toolchain.llvm_version[0], fix));
  }
  return reasons;
}

void watch_all(ProbeLog& log, const Compiler& compiler, Toolchain& toolchain) {
  watch_programs(log, compiler, toolchain.programs);
  watch_device_libraries(log, toolchain.device_libraries);
  watch_hip(log, toolchain.hip);
  watch_gcc(log, compiler.gcc_installation);
}

Toolchain search(const SearchInputs& inputs) {
  ProbeLog log;
  const Sdk sdk = locate_sdk(log, inputs);
  const LlvmPlaces places = locate_llvms(log, inputs, sdk);
  std::vector<Candidate> candidates = sketch_all(log, inputs, sdk, places.found);
  const Candidate* winner = choose(candidates);
  if (winner == nullptr) return without_compiler(candidates, places.tried);

  Toolchain toolchain = winner->toolchain;
  watch_all(log, winner->compiler, toolchain);
  toolchain.reasons = reasons_for(*winner, candidates, inputs.options, sdk);
  const std::string& libraries = toolchain.device_libraries.folder;
  toolchain.pinned_arguments =
      ToolchainOptions{toolchain.hip.root, toolchain.llvm_root,
                       libraries.empty() ? inputs.options.device_lib_path : libraries,
                       inputs.options.tools}
          .arguments();
  toolchain.observations = log.observations();
  return toolchain;
}

Toolchain load_or_search(const Strings& cache_folders, const SearchInputs& inputs) {
  std::optional<Toolchain> cached = load_toolchain(cache_folders, inputs.key());
  return cached ? std::move(*cached) : search(inputs);
}

}  // namespace

Toolchain find_toolchain(const ToolchainRequest& request) {
  // A toolchain carries its own observations.
  const LookLog::Scope unlogged(nullptr);
  const SearchInputs inputs = read_search_inputs(request);
  // A project's flags are known only once it is resolved, which takes a toolchain. They seldom
  // change, and without them the trial may fail, which is never remembered.
  if (!request.project.empty()) {
    std::optional<Toolchain> last =
        load_toolchain(request.cache_folders, hash_of(request.project, inputs.key()));
    if (last) return std::move(*last);
  }
  return load_or_search(request.cache_folders, inputs);
}

Toolchain retry_toolchain(const ToolchainRequest& request, Toolchain found,
                          const std::vector<Strings>& project_flags) {
  const LookLog::Scope unlogged(nullptr);
  if (found.project_flags == project_flags) return found;
  if (!found.project_flags.empty()) {
    found = load_or_search(request.cache_folders, read_search_inputs(request));
  }
  if (project_flags.empty()) return found;
  return tried_with_project_flags(std::move(found), project_flags);
}

void remember_toolchain(const ToolchainRequest& request, const Toolchain& toolchain) {
  if (toolchain.observations.empty() || !toolchain.conclusive) return;
  for (const Hash key :
       {read_search_inputs(request).key(), pinned_key(toolchain.pinned_arguments)}) {
    const Hash project_key = hash_of(request.project, key);
    if (toolchain.project_flags.empty()) forget_toolchain(request.cache_folders, project_key);
    store_toolchain(request.cache_folders, toolchain.project_flags.empty() ? key : project_key,
                    toolchain);
  }
}

}  // namespace kgen
