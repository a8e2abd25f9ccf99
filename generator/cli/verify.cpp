// kgen verify
#include <fmt/format.h>

#include <filesystem>

#include "generator/cli/commands.h"
#include "generator/cli/run_ninja.h"
#include "generator/cli/saved_options.h"
#include "generator/cli/session.h"
#include "generator/cli/target_named.h"
#include "generator/ninja/manifest.h"
#include "generator/partition/steps.h"
#include "generator/report/compare_code.h"
#include "generator/report/verified_files.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"

namespace kgen {
namespace {

std::vector<const Target*> chosen_targets(const Project& project, const Strings& names) {
  std::vector<const Target*> targets = names.empty() ? project.order : std::vector<const Target*>();
  for (const std::string& name : names) targets.push_back(&target_named(project, name));
  return targets;
}

Graph plan_reference(Session& session, const Layout& folder) {
  const PlanOptions options{.path_problem = session.plan_options.path_problem,
                            .driver = session.plan_options.driver,
                            .plain = true,
                            .program_path = session.plan_options.program_path,
                            .reference_folder = folder.in_build("")};
  return plan_build(session.project, session.toolchain, session.layout, options,
                    session.diagnostics);
}

// From nothing, so that the answer does not rest on kgen's tracking of changes.
void build_reference(const Session& session, const Graph& graph, const Layout& folder,
                     const std::vector<VerifiedFile>& files, const Strings& ninja_options) {
  std::filesystem::remove_all(folder.build_dir);
  folder.save();
  for (const auto& [path, content] : graph.files) {
    if (!is_file(folder.absolute(path))) write_file(folder.absolute(path), content);
  }
  ManifestOptions manifest{.kgen = own_program_path(), .path = folder.in_build("build.ninja")};
  for (const VerifiedFile& file : files) manifest.only_goals.push_back(file.reference);
  write_file(folder.absolute(manifest.path),
             write_manifest(graph, session.project, session.toolchain, folder, manifest));
  Strings command{"ninja", "-f", manifest.path};
  append(command, ninja_options);
  if (!run_process(command, {.folder = folder.ninja_dir, .capture = false}).ok()) {
    throw Failure("the plain clang command fails", "fix the error that it prints");
  }
}

bool has_partitions(const Graph& graph) {
  return std::ranges::any_of(graph.rules, &Rule::is<PartitionSpec>);
}

// Returns whether there are any.
bool print_differences(const Session& session, const VerifiedFile& file) {
  constexpr size_t most_named = 20;
  const Layout& layout = session.layout;
  Strings lines = code_differences(session.toolchain, layout.absolute(file.built),
                                   layout.absolute(file.reference));
  if (lines.empty()) return false;
  if (const size_t count = lines.size(); count > most_named && !has_partitions(session.graph)) {
    lines.resize(most_named);
    lines.push_back(fmt::format("and {} more", count - most_named));
  }
  fmt::print("{} differs from {}:\n  {}\n", file.name,
             relative_path(layout.absolute(file.reference), real_path(".")), join(lines, "\n  "));
  return true;
}

}  // namespace

void command_verify(const Options& options) {
  const Strings ninja_options =
      options.jobs > 0 ? Strings{fmt::format("-j{}", options.jobs)} : Strings();
  const Layout layout = Layout::load_in_place(existing_build_dir(options));
  if (!options.no_build) bring_up_to_date(layout, {});
  Session session(saved_options(options));
  Layout folder = session.layout;
  folder.build_dir = folder.absolute(folder.in_state(state::verify));
  const Graph reference = plan_reference(session, folder);
  const std::vector<VerifiedFile> files =
      verified_files(session.graph, reference, chosen_targets(session.project, options.targets));
  if (files.empty()) throw Failure("nothing is compiled there", "name a target that has sources");

  Strings outputs;
  for (const VerifiedFile& file : files) {
    outputs.push_back(relative_path(layout.absolute(file.output), layout.build_dir));
  }
  if (!options.no_build) bring_up_to_date(layout, outputs, ninja_options);
  build_reference(session, reference, folder, files, ninja_options);

  const auto differing = std::ranges::count_if(
      files, [&](const VerifiedFile& file) { return print_differences(session, file); });
  if (differing > 0) {
    throw Failure(
        fmt::format("{} of {} files differ from the plain build", differing, files.size()),
        has_partitions(session.graph)
            ? "'partitions' can give a kernel other instructions; --plain turns them off"
            : "generating with --plain turns the shortcuts off");
  }
  std::filesystem::remove_all(folder.build_dir);
  fmt::print("{} {} the code of the plain clang command.\n", files.size(),
             files.size() == 1 ? "file has" : "files have");
}

}  // namespace kgen
