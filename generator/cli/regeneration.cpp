#include "generator/cli/regeneration.h"

#include <fmt/format.h>

#include <future>
#include <unordered_set>

#include "generator/deps/generator_inputs.h"
#include "generator/deps/step_check.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"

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
  add("--defaults=", options.defaults.empty() ? "" : real_path(options.defaults));
  append(command, session.toolchain.pinned_arguments);
  add("--install-prefix=", options.install_prefix.empty() ? "" : real_path(options.install_prefix));
  add("--editor-arch=", options.editor_arch);
  for (const std::string& folder : session.plan_options.join) {
    add("--join=", relative_path(folder, layout.ninja_dir));
  }
  add("--launcher=", options.launcher);
  if (options.remote) command.emplace_back("--remote");
  if (options.plain) command.emplace_back("--plain");
  if (options.partitions > 1) add("--partitions=", std::to_string(options.partitions));
  if (session.graph.searched_path) add("--program-path=", session.plan_options.program_path);
  return command;
}

// Moving any of them changes the manifest.
Hash origin_of(const Layout& layout, const std::string& project_file) {
  return hash_of(Strings{own_program_path(), project_file, layout.ninja_dir, layout.build_dir});
}

// As it was when the build was generated; nothing once `.kgen` is gone.
std::optional<Layout> saved_layout(const Options& options) {
  const std::string build_dir = choose_layout(options, project_file_at(options.project)).build_dir;
  if (!is_file(state::layout.in(build_dir))) return std::nullopt;
  return Layout::load(build_dir);
}

}  // namespace

ManifestOptions manifest_options(const Session& session, const Options& options) {
  const Layout& layout = session.layout;
  ManifestOptions manifest{.kgen = own_program_path()};
  if (!options.subninja.empty()) manifest.prefix = layout.relative(layout.build_dir);
  manifest.path = join_path(manifest.prefix, "build.ninja");
  manifest.regenerate = regenerate_command(session, options, manifest.kgen);
  manifest.install = {manifest.kgen, "install", "--no-build",
                      "--build-dir=" + layout.relative(layout.build_dir)};
  return manifest;
}

bool check_project(const Options& options) {
  const std::string project_file = project_file_at(options.project);
  const Layout layout = choose_layout(options, project_file);
  if (!is_folder(state::folder.in(layout.build_dir)) || layout.ninja_dir != real_path("."))
    return false;
  std::future<void> steps = std::async(std::launch::async, check_steps, std::cref(layout));
  const bool holds = generator_inputs_hold(layout, origin_of(layout, project_file));
  steps.get();
  return holds;
}

Options with_project_found(Options options) {
  if (is_file(project_file_at(options.project))) return options;
  const std::optional<Layout> then = saved_layout(options);
  const std::string project = then ? then->absolute(options.project) : "";
  if (!is_file(project)) {
    Strings command{"kgen", "PROJECT", "-B", real_path(".")};
    if (!options.subninja.empty()) command.push_back("--subninja=" + options.subninja);
    throw Failure(
        fmt::format("the project is no longer at '{}'", real_path(options.project)),
        fmt::format("run '{}' with its new place, and your other options", join(command, " ")));
  }
  options.project = project;
  for (std::string& folder : options.join) {
    if (!is_folder(folder)) folder = then->absolute(folder);
  }
  return options;
}

void remember_generation(const Session& session, LookLog looks, const Strings& written) {
  const Layout& layout = session.layout;
  // The build changes these itself.
  std::unordered_set<std::string_view> outputs(session.graph.artifacts.size());
  for (const Artifact& artifact : session.graph.artifacts) outputs.insert(artifact.path);
  const std::string state_folder = state::folder.in(layout.build_dir);
  std::erase_if(looks.answers, [&](const auto& look) {
    const std::string& path = look.first.second;
    return (path + "/").starts_with(state_folder) ||
           (path.starts_with('/') && outputs.contains(relative_path(path, layout.ninja_dir)));
  });

  const LookLog::Scope scope(&looks);
  for (const std::string& path : session.graph.watched) {
    if (status_of(path).value_or(FileStatus()).changed > session.started) return;
    stamp_of(path);
  }
  for (const std::string& path : written) stamp_of(path);
  stamp_of(own_program_path());
  const LookLog::Scope unlogged(nullptr);
  save_generator_inputs(layout, origin_of(layout, session.description.root().path), looks,
                        session.toolchain.observations);
}

}  // namespace kgen
