// kgen, without a command: writes the manifest and the files beside it.
#include "generator/cli/generate.h"

#include <fmt/format.h>

#include <cstdio>
#include <filesystem>
#include <future>

#include "generator/build_dir/ownership.h"
#include "generator/cli/announce.h"
#include "generator/cli/commands.h"
#include "generator/cli/regeneration.h"
#include "generator/cli/saved_options.h"
#include "generator/cli/terminal.h"
#include "generator/deps/generator_inputs.h"
#include "generator/deps/stored_inputs.h"
#include "generator/graph/compile_commands.h"
#include "generator/graph/outputs_json.h"
#include "generator/ninja/parent.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"

namespace kgen {
namespace {

constexpr const char* elsewhere = "move it away, or choose another build folder with -B";

bool is_own_manifest(const std::string& path) {
  return read_start(path).starts_with(manifest_mark);
}

// Without `.kgen`, only outputs.json tells which files are kgen's. Nothing if it is not kgen's own.
std::optional<std::string> listed_outputs(const Layout& layout, const std::string& manifest) {
  if (!is_own_manifest(manifest)) return std::nullopt;
  try {
    std::string lines;
    for (const ListedOutput& output : read_outputs_json(layout.build_dir).outputs) {
      lines += output.path + "\n";
    }
    return lines;
  } catch (const Failure&) {
    return std::nullopt;
  }
}

void refuse_foreign_manifest(const Layout& layout, const std::string& manifest,
                             bool owns_listings) {
  Strings foreign;
  if (!is_own_manifest(manifest)) foreign.push_back(manifest);
  if (!owns_listings) {
    append(foreign,
           {layout.build_dir + "/compile_commands.json", layout.build_dir + "/outputs.json"});
  }
  for (const std::string& path : foreign) {
    if (status_of(path)) {
      throw Failure(fmt::format("kgen did not write '{}', and will not overwrite it", path),
                    elsewhere);
    }
  }
}

void refuse_foreign_outputs(Session& session, const Ownership& ownership) {
  for (const Artifact& artifact : session.graph.artifacts) {
    if (!ownership.is_foreign(artifact.output->path)) continue;
    session.diagnostics.error(
        artifact.output->where,
        fmt::format("kgen did not make '{}', and will not overwrite it", artifact.path), elsewhere);
  }
  if (!session.diagnostics.has_errors()) return;
  print_diagnostics(session.diagnostics);
  throw Reported();
}

std::string output_lines(const Session& session) {
  const std::string prefix = session.layout.in_build("");
  std::string lines;
  const auto add = [&](std::string_view path) {
    // An adopted object lies beside the build folder.
    const bool is_own = path.starts_with(prefix);
    lines.append(is_own ? "" : "../").append(path.substr(is_own ? prefix.size() : 0)).append("\n");
  };
  for (const Step& step : session.graph.steps) {
    add(step.output);
    for (const std::string& path : step.also_writes) add(path);
  }
  for (const Dyndep& dyndep : session.graph.dyndeps) add(dyndep.path);
  return lines;
}

const Arch* editor_arch(const Session& session, const std::string& name) {
  if (name.empty()) return nullptr;
  Strings built;
  for (const Step& step : session.graph.steps) {
    if (step.arch == nullptr) continue;
    if (TargetId::parse(name).serves(step.arch->id)) return step.arch;
    append_new(built, step.arch->text);
  }
  throw Failure(fmt::format("--editor-arch {}: nothing is built for it", name),
                "choose from " + join(built, ", "));
}

// After `rm -rf build`, Ninja opens its logs there before it runs kgen.
bool is_unused(const std::string& folder) {
  return std::ranges::all_of(list_folder(folder), [](const FolderEntry& entry) {
    return entry.name.starts_with(".ninja_");
  });
}

// A folder that was there before may hold the user's own files too.
void hide_from_git(const Layout& layout, bool is_new_folder) {
  constexpr std::string_view everything = "# Written by kgen.\n*\n";
  if (is_new_folder) write_file(layout.build_dir + "/.gitignore", everything);
  write_if_changed(state::folder.in(layout.build_dir) + ".gitignore", everything);
}

void print_next_steps(const Session& session, const ManifestOptions& manifest) {
  const std::string folder = relative_path(session.layout.ninja_dir, real_path("."));
  fmt::print("Toolchain: {}\n", toolchain_text(session.toolchain));
  fmt::print("Wrote {} ({})\n", join_path(folder, manifest.path), summary_of(session));
  if (!manifest.prefix.empty()) {
    fmt::print("\n{}", parent_instructions(session.layout, manifest.path));
  }
}

Session& open_session(const Options& options, LookLog& looks) {
  const LookLog::Scope scope(&looks);
  // Never freed: for a large project that would take a tenth of the run.
  static Session* kept = nullptr;
  return *(kept = new Session(options));
}

void generate(const Options& options) {
  LookLog looks;
  Session& session = open_session(options, looks);
  write_build(session, options, std::move(looks));
  if (!options.regenerate) print_next_steps(session, manifest_options(session, options));
}

}  // namespace

void write_build(Session& session, const Options& options, LookLog looks) {
  const Layout& layout = session.layout;
  const Graph& graph = session.graph;
  ManifestOptions manifest = manifest_options(session, options);
  const std::string manifest_path = layout.absolute(manifest.path);

  const bool is_new_folder = is_unused(layout.build_dir);
  const bool has_state = is_file(state::outputs.in(layout.build_dir));
  const std::optional<std::string> listed =
      has_state ? std::nullopt : listed_outputs(layout, manifest_path);
  refuse_foreign_manifest(layout, manifest_path,
                          listed || is_file(state::layout.in(layout.build_dir)));
  // In a large project, the manifest takes as long as all the rest.
  std::future<std::string> pending_manifest = std::async(std::launch::async, [&] {
    manifest.ladders = plan_ladders(graph, layout);
    return write_manifest(graph, session.project, session.toolchain, layout, manifest);
  });
  const Ownership ownership(layout, output_lines(session), listed.value_or(""));
  if (!is_new_folder) refuse_foreign_outputs(session, ownership);
  const Arch* preferred = editor_arch(session, options.editor_arch);
  const std::string prefix =
      options.install_prefix.empty() ? "/usr/local" : real_path(options.install_prefix);
  const std::string commands = compile_commands_json(graph, session.toolchain, layout, preferred);
  const std::string outputs = outputs_json(graph, session.project, layout, prefix);
  const BuildChoices choices = choices_of(session);
  const std::string generation = pack_generation(choices, session.toolchain, graph);

  const std::string text = pending_manifest.get();

  // The next check then generates again, which heals a run that ends anywhere below.
  forget_generator_inputs(layout);
  layout.save();
  remember_toolchain(session.request, session.toolchain);
  session.driver->remember();
  ownership.take_over();
  if (!options.regenerate) {
    std::error_code still_in_use;
    std::filesystem::remove_all(toolchain_scans_folder(layout), still_in_use);
  }

  hide_from_git(layout, is_new_folder);
  announce_changes(save_generation(layout, generation), choices, options.regenerate);

  Strings written{state::layout.in(layout.build_dir)};
  const auto write = [&](const std::string& path, std::string_view content) {
    return write_if_changed(written.emplace_back(layout.absolute(path)), content);
  };
  for (const auto& [path, content] : graph.files) write(path, content);
  for (const auto& [path, content] : graph.initial_files) {
    if (!is_file(layout.absolute(path))) write_file(layout.absolute(path), content);
  }
  for (const Ladder& ladder : manifest.ladders) {
    for (const std::string& rung : ladder.rungs) write_if_changed(layout.absolute(rung), "");
  }
  write(layout.in_state(state::options), pack_options(manifest.regenerate));
  write(layout.in_build("compile_commands.json"), commands);
  write(layout.in_build("outputs.json"), outputs);
  // A build around this one may take the manifest's mtime for that of the generation.
  if (write(manifest.path, text) || !options.regenerate) {
    set_modified(manifest_path);
    print_diagnostics(session.diagnostics);
  }
  remember_generation(session, std::move(looks), written);
}

void command_generate(const Options& options) {
  if (!options.regenerate) return generate(options);
  // Left behind by a killed Ninja, it could replace the manifest under the next one.
  end_with_parent();
  if (!check_project(options)) generate(with_project_found(options));
}

}  // namespace kgen
