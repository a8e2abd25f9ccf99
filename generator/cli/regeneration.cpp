#include "generator/cli/regeneration.h"

#include <set>
#include <unordered_set>

#include "generator/state/depfile.h"
#include "generator/state/header_folders.h"
#include "rules/system/paths.h"
#include "rules/system/process.h"

namespace kgen {
namespace {

Strings regenerate_command(const Session& session, const Options& options,
                           const std::string& kgen) {
  const Layout& layout = session.layout;
  Strings command{kgen, "./" + relative_path(session.description.root().path, layout.ninja_dir),
                  "--regenerate"};
  const auto add = [&](const std::string& flag, const std::string& value) {
    if (!value.empty()) command.push_back(flag + value);
  };
  if (!options.build_dir.empty()) command.emplace_back("-B.");
  add("--subninja=", options.subninja);
  add("--arch=", join(session.choices.archs.value_or(Strings()), ","));
  for (const std::string& define : options.defines) add("-D", define);
  add("--variant=", options.variant);
  append(command, session.toolchain.pinned_arguments);
  add("--install-prefix=", options.install_prefix.empty() ? "" : real_path(options.install_prefix));
  add("--editor-arch=", options.editor_arch);
  for (const std::string& folder : session.plan_options.join) {
    add("--join=", relative_path(folder, layout.ninja_dir));
  }
  add("--launcher=", options.launcher);
  if (options.remote) command.emplace_back("--remote");
  if (options.plain) command.emplace_back("--plain");
  if (session.graph.searched_path) add("--program-path=", session.plan_options.program_path);
  return command;
}

// Those that hold an input, and those that a command searches.
Strings folders_in_use(const Graph& graph) {
  std::unordered_set<std::string_view> holders;
  for (const Step& step : graph.steps) {
    for (const Strings* paths : {&step.inputs, &step.also_reads}) {
      for (const std::string& path : *paths) {
        if (!contains(path, ".kgen/obj/")) holders.insert(parent_of(path));
      }
    }
  }
  std::set<std::string> folders(holders.begin(), holders.end());
  for (const Rule& rule : graph.rules) {
    if (rule.recipe.action != "compile") continue;
    Strings flags;
    for (const Argument& argument : rule.recipe.command) flags.push_back(argument.text);
    for (std::string& folder : header_folders_of(flags)) folders.insert(std::move(folder));
  }
  return {folders.begin(), folders.end()};
}

}  // namespace

ManifestOptions manifest_options(const Session& session, const Options& options) {
  const Layout& layout = session.layout;
  ManifestOptions manifest{.kgen = own_program_path()};
  if (!options.subninja.empty()) manifest.prefix = layout.relative(layout.build_dir);
  manifest.path = join_path(manifest.prefix, "build.ninja");
  manifest.regenerate = regenerate_command(session, options, manifest.kgen);
  manifest.regenerate_depfile = layout.in_state("regenerate.d");
  manifest.install = {manifest.kgen, "install", "--no-build",
                      "--build-dir=" + layout.relative(layout.build_dir)};
  return manifest;
}

Strings watched_roots(const Session& session) {
  Strings roots{session.layout.source_dir};
  const Strings& outer = session.graph.outer_paths;
  for (const std::string& path : std::set(outer.begin(), outer.end())) {
    roots.emplace_back(is_file(path) ? parent_of(path) : path);
  }
  // The walk of the project passes over hidden folders and those of other builds.
  const Layout& layout = session.layout;
  for (const std::string& spelled : folders_in_use(session.graph)) {
    std::string folder = layout.absolute(spelled);
    if (!layout.holds_outputs(folder) && !layout.is_system(real_path(folder))) {
      roots.push_back(std::move(folder));
    }
  }
  return roots;
}

std::string regeneration_depfile(const Session& session, const ManifestOptions& manifest,
                                 const Snapshot& snapshot) {
  const Layout& layout = session.layout;
  DepfileWriter depfile(layout, manifest.path);
  std::unordered_set<std::string> added;
  const auto add = [&](const std::string& path) {
    // The build itself changes the date of its folder.
    if (path == layout.build_dir && path != layout.source_dir) return;
    const bool is_own = is_inside(path, layout.source_dir) || is_inside(path, layout.build_dir);
    if (added.insert(path).second) {
      depfile.add_unaliased(is_own ? relative_path(path, layout.ninja_dir) : path);
    }
  };
  // Ninja would miss an edit made while kgen ran, and every edit after one dated in the future.
  bool is_unsettled = snapshot.newest() > present_time() || snapshot.was_disturbed(session.started);
  for (const ProjectFile& file : session.description.files()) {
    add(file.path);
    add(std::string(parent_of(file.path)));
    is_unsettled =
        is_unsettled || status_of(file.path).value_or(FileStatus()).modified > session.started;
  }
  if (is_unsettled) depfile.keep_dirty();
  // Gone when the checkout has moved, which changes `$(source_dir)`.
  depfile.add(session.description.root().path);
  add(manifest.kgen);
  for (const Strings* paths :
       {&session.toolchain.watched, &session.graph.watched, &session.project.globbed_folders}) {
    for (const std::string& path : *paths) {
      if (!added.contains(path) && status_of(path)) add(path);
    }
  }
  for (const std::string& folder : snapshot.folders()) add(folder);
  add(layout.build_dir + "/.kgen/layout");
  for (const auto& [path, content] : session.graph.files) add(layout.absolute(path));
  return depfile.text() + "\n";
}

}  // namespace kgen
