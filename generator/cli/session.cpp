#include "generator/cli/session.h"

#include <fmt/format.h>

#include <future>
#include <utility>

#include "generator/cli/terminal.h"
#include "generator/ninja/syntax.h"
#include "generator/report/wording.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"
#include "rules/toolchain/project_flags.h"

namespace kgen {
namespace {

// No target has needed them, but the user asked for them.
void warn_of_wrong_tools(const Toolchain& toolchain, Diagnostics& diagnostics) {
  for (const Program& program : toolchain.programs) {
    if (!program.problem || !program.problem->message.starts_with("--tool ")) continue;
    diagnostics.add({.severity = Severity::warning,
                     .message = program.problem->message,
                     .hint = program.problem->hint});
  }
}

Hash description_hash(const Description& description, const Project& project) {
  Hash hash = hash_of(project.variant);
  for (const ProjectFile& file : description.files()) hash = hash_of(file.source.text, hash);
  for (const auto& [name, value] : project.options) hash = hash_of(value, hash);
  return hash;
}

std::optional<Strings> chosen_archs(const Options& options, const Toolchain& toolchain) {
  if (options.archs.empty()) return std::nullopt;
  Strings names;
  for (const std::string& name : split(join(options.archs, ","), ",; \t\n")) {
    if (lowercase(name) == "native") {
      append(names, native_target_ids(toolchain));
    } else {
      names.push_back(name);
    }
  }
  if (names.empty()) {
    throw Failure("--arch names no architecture",
                  "pass target IDs, or leave it out for the project's own");
  }
  return names;
}

// Each distinct set among the HIP compiles; empty when none of them has such a flag.
std::vector<Strings> toolchain_flag_sets(const Project& project,
                                         const std::string& working_folder) {
  std::vector<Strings> sets;
  const auto add_pass = [&](const Content& content, Key pass_flags) {
    const Values* previous = nullptr;
    for (const Source& source : content.sources) {
      if (source.language != Language::hip || source.settings.get() == previous) continue;
      previous = source.settings.get();
      Strings flags = previous->texts("flags");
      append(flags, previous->texts(pass_flags));
      append_new(sets, toolchain_flags_among(flags, working_folder));
    }
  };
  for (const Target& target : project.targets) {
    if (!target.skipped.empty()) continue;
    const Content* previous = nullptr;
    for (const Slice& slice : target.slices) {
      if (slice.content.get() != previous) add_pass(*slice.content, "device_flags");
      previous = slice.content.get();
    }
    if (is_among(target.kind, kinds::host)) add_pass(*target.common, "host_flags");
  }
  if (sets.size() == 1 && sets[0].empty()) sets.clear();
  return sets;
}

// Empty when it has all that device code needs.
std::vector<Problem> problems_of(const Toolchain& toolchain) {
  std::vector<Problem> problems;
  const auto add = [&](const std::optional<Problem>& problem) {
    if (problem) append_new(problems, *problem);
  };
  add(toolchain.program(Tool::clang).problem);
  add(toolchain.hip.problem);
  add(toolchain.device_libraries.problem);
  if (problems.empty()) return {};
  for (const Program& program : toolchain.programs) add(program.problem);
  add(toolchain.hip.runtime_problem);
  return problems;
}

}  // namespace

Layout choose_layout(const Options& options, const std::string& project_file) {
  Layout layout{.ninja_dir = real_path(options.build_dir.empty() ? "." : options.build_dir),
                .source_dir = std::string(parent_of(project_file))};
  std::string inner = options.build_dir.empty() ? "build" : ".";
  if (!options.subninja.empty()) {
    inner = normal_path(options.subninja);
    if (inner.starts_with('/') || inner == "." || is_inside(inner, "..")) {
      throw Failure(
          fmt::format("--subninja {}: the prefix is not a folder under the parent build's",
                      options.subninja),
          "write a relative name, such as 'kernels', and name the parent's folder with -B");
    }
  }
  layout.build_dir = normal_path(join_path(layout.ninja_dir, inner));
  for (const std::string& folder : {relative_path(layout.source_dir, layout.ninja_dir), inner}) {
    const std::string problem = ninja::path_problem(folder);
    if (!problem.empty()) {
      throw Failure(fmt::format("Ninja cannot name the folder {:?}: {}", folder, problem),
                    "rename it");
    }
  }
  return layout;
}

std::string summary_of(const Session& session) {
  Archs archs;
  for (const Target& target : session.project.targets) {
    for (const Slice& slice : target.slices) append_new(archs, slice.arch);
  }
  return fmt::format("{}, {}{}", counted(session.project.targets.size(), "target"),
                     counted(archs.size(), "architecture"),
                     session.unplanned ? "" : ", " + counted(session.graph.steps.size(), "step"));
}

ToolchainRequest toolchain_request(const Options& options, const std::string& build_dir) {
  ToolchainRequest request{options.rocm_path, options.llvm_path, options.device_lib_path,
                           options.tools, options.regenerate};
  if (!build_dir.empty()) request.cache_folders.push_back(state::toolchains.in(build_dir));
  const std::string cache = environment_variable("XDG_CACHE_HOME");
  const std::string home = environment_variable("HOME");
  if (!cache.empty() || !home.empty()) {
    request.cache_folders.push_back((cache.empty() ? home + "/.cache" : cache) + "/kgen");
  }
  return request;
}

std::string existing_build_dir(const Options& options) {
  const std::string folder = options.build_dir.empty() ? "." : options.build_dir;
  for (const char* inner : {"", "/build", "/kgen", "/build/kgen"}) {
    if (is_file(state::layout.in(folder + inner))) return real_path(folder + inner);
  }
  return real_path(options.build_dir.empty() ? "build" : folder);
}

Session::Session(const Options& options, const std::function<void(const Diagnostics&)>& report) {
  try {
    const std::string project_file = project_file_at(options.project);
    layout = choose_layout(options, project_file);
    request = toolchain_request(options, layout.build_dir);
    request.project = project_file;
    // A mistake in a small file should not wait for a probe, and a large file hides one.
    const bool is_large = status_of(project_file).value_or(FileStatus()).size > 10'000;
    std::future<Toolchain> found =
        std::async(is_large ? std::launch::async : std::launch::deferred, find_toolchain, request);
    description.load(project_file, diagnostics);
    if (!options.defaults.empty()) {
      description.load_defaults(project_file_at(options.defaults), diagnostics);
    }
    toolchain = found.get();
    const std::vector<Problem> lacks = problems_of(toolchain);
    if (options.works_without_rocm && !options.chooses_toolchain() && !lacks.empty()) {
      plan_if_possible(options, lacks);
    } else {
      resolve(options);
      plan(options);
    }
  } catch (const Reported&) {
    report(diagnostics);
    throw;
  } catch (const Failure&) {
    report(diagnostics);
    throw;
  }
}

void Session::resolve(const Options& options) {
  choices = {layout.build_dir, chosen_archs(options, toolchain), options.defines, options.variant,
             options.regenerate};
  project = resolve_project(description, choices, toolchain, diagnostics);
}

void Session::plan(const Options& options) {
  toolchain = retry_toolchain(request, std::move(toolchain),
                              toolchain_flag_sets(project, layout.ninja_dir));
  layout.system_dirs = toolchain.system_include_dirs;
  plan_options = {.path_problem = ninja::path_problem,
                  .driver = &driver.emplace(toolchain, request.cache_folders),
                  .plain = options.plain,
                  .program_path = options.program_path.empty() ? environment_variable("PATH")
                                                               : options.program_path};
  for (const std::string& folder : options.join) plan_options.join.push_back(real_path(folder));
  plan_options.launcher = options.launcher;
  plan_options.remote = options.remote;
  plan_options.partitions = options.partitions;
  plan_options.described = options.target;
  plan_options.description_hash = description_hash(description, project);
  graph = plan_build(project, toolchain, layout, plan_options, diagnostics);
  warn_of_wrong_tools(toolchain, diagnostics);
}

void Session::plan_if_possible(const Options& options, const std::vector<Problem>& lacks) {
  const Diagnostics of_reading = diagnostics;
  bool is_resolved = false;
  try {
    resolve(options);
    is_resolved = true;
    return plan(options);
  } catch (const Reported&) {
    unplanned = lacks[0];
  }
  const Diagnostics of_trial = std::exchange(diagnostics, of_reading);
  // A compiler that happens to be there may not know the project's chips.
  toolchain = {};
  resolve(options);
  if (!is_resolved) return;
  for (const Diagnostic& found : of_trial.all()) {
    const auto is_it = [&](const Problem& lack) { return contains(found.message, lack.message); };
    if (found.severity == Severity::error && std::ranges::none_of(lacks, is_it)) {
      diagnostics.add(found);
    }
  }
  diagnostics.stop_on_errors();
}

void print_remarks(const Session& session) {
  print_diagnostics(session.diagnostics);
  if (!session.unplanned) return;
  print_message(Severity::note,
                "this machine cannot build the project: " + session.unplanned->message);
  print_message(Severity::note,
                "not checked: the names of chips and their features, flags, and whether each "
                "target can be built");
  const auto tests_versions = [](const ProjectFile& file) {
    return contains(file.source.text, "llvm_version") || contains(file.source.text, "hip_version");
  };
  if (std::ranges::any_of(session.description.files(), tests_versions)) {
    print_message(Severity::note, "conditions on llvm_version and hip_version saw the version 0");
  }
}

}  // namespace kgen
