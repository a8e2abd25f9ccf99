// kgen, without a command: writes the manifest and the files beside it.
#include <fmt/format.h>

#include <cstdio>
#include <fstream>
#include <future>

#include "generator/cli/commands.h"
#include "generator/cli/regeneration.h"
#include "generator/cli/terminal.h"
#include "generator/listings/compile_commands.h"
#include "generator/listings/outputs_json.h"
#include "generator/ninja/dyndep.h"
#include "generator/ninja/parent.h"
#include "generator/pch/facts.h"
#include "generator/state/audit.h"
#include "generator/state/ownership.h"
#include "rules/system/failure.h"
#include "rules/system/paths.h"
#include "rules/system/process.h"

namespace kgen {
namespace {

constexpr const char* elsewhere = "move it away, or choose another build folder with -B";

void refuse_foreign_manifest(const Layout& layout, const std::string& manifest) {
  std::string start(manifest_mark.size(), '\0');
  std::ifstream(manifest).read(start.data(), static_cast<std::streamsize>(start.size()));
  Strings foreign;
  if (start != manifest_mark) foreign.push_back(manifest);
  if (!is_file(layout.build_dir + "/.kgen/layout")) {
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
  const size_t prefix_size = session.layout.in_build("").size();
  std::string lines;
  const auto add = [&](std::string_view path) {
    lines.append(path.substr(prefix_size)).append("\n");
  };
  for (const Step& step : session.graph.steps) {
    add(step.output);
    for (const std::string& path : step.also_writes) add(path);
  }
  for (const Dyndep& dyndep : session.graph.dyndeps) add(dyndep.path);
  return lines;
}

// `ninja -n` reads these without running the steps that write them.
void seed_dyndeps(const Graph& graph, const Layout& layout) {
  for (const Dyndep& dyndep : graph.dyndeps) {
    const std::string path = layout.absolute(dyndep.path);
    if (is_file(path)) continue;
    std::vector<ninja::LateInput> inputs = dyndep.inputs;
    for (size_t number = 0; number < dyndep.precompiled.size(); ++number) {
      inputs.emplace_back(precompiled_gate(dyndep.path, number), "");
    }
    write_file(path, ninja::dyndep_text(inputs));
  }
}

std::string precompiled_plan(const Graph& graph) {
  std::string table;
  for (const Step& step : graph.steps) {
    if (step.precompiled != nullptr) {
      table.append(step.output).append("\t").append(step.precompiled->output);
      table.append("\t").append(recall_role_of(step).precompiled_gate).append("\n");
    }
  }
  return table;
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

void print_next_steps(const Session& session, const ManifestOptions& manifest) {
  const std::string folder = relative_path(session.layout.ninja_dir, real_path("."));
  fmt::print("Wrote {} ({})\n", join_path(folder, manifest.path), summary_of(session));
  if (!manifest.prefix.empty()) {
    fmt::print("\n{}", parent_instructions(session.layout, manifest.path));
  }
}

}  // namespace

void command_generate(const Options& options) {
  // Left behind by a killed Ninja, it could replace the manifest under the next one.
  if (options.regenerate) end_with_parent();
  // Never freed: for a large project that would take a tenth of the run.
  static Session* kept = nullptr;
  Session& session = *(kept = new Session(options));
  const Layout& layout = session.layout;
  const Graph& graph = session.graph;
  const ManifestOptions manifest = manifest_options(session, options);
  const std::string manifest_path = layout.absolute(manifest.path);
  const std::string depfile_path = layout.absolute(manifest.regenerate_depfile);

  refuse_foreign_manifest(layout, manifest_path);
  // In a large project, the manifest takes as long as all the rest.
  std::future<std::string> pending_manifest = std::async(std::launch::async, [&] {
    return write_manifest(graph, session.project, session.toolchain, layout, manifest);
  });
  std::future<Snapshot> pending_snapshot =
      std::async(std::launch::async, [&] { return Snapshot(layout, watched_roots(session)); });
  const Ownership ownership(layout, output_lines(session));
  refuse_foreign_outputs(session, ownership);
  const Arch* preferred = editor_arch(session, options.editor_arch);
  const std::string prefix =
      options.install_prefix.empty() ? "/usr/local" : real_path(options.install_prefix);
  const std::string commands = compile_commands_json(graph, session.toolchain, layout, preferred);
  const std::string outputs = outputs_json(graph, layout, prefix);
  const std::string advice = precompiled_plan(graph);
  const std::string text = pending_manifest.get();
  const Snapshot snapshot = pending_snapshot.get();

  // Without its depfile, Ninja reruns kgen: that heals a run that ends anywhere below.
  remove_file(depfile_path);
  layout.save();
  remember_toolchain(session.request, session.toolchain);
  session.driver->remember();
  ownership.take_over();

  if (snapshot.has_changed()) audit_outputs(layout, snapshot.added_files());
  snapshot.save();
  for (const auto& [path, content] : graph.files) write_if_changed(layout.absolute(path), content);
  seed_dyndeps(graph, layout);
  write_if_changed(layout.absolute(precompiled_plan_path(layout)), advice);
  write_if_changed(layout.build_dir + "/compile_commands.json", commands);
  write_if_changed(layout.build_dir + "/outputs.json", outputs);
  const std::string depfile = regeneration_depfile(session, manifest, snapshot);
  const bool changed = write_if_changed(manifest_path, text);
  write_file(depfile_path, depfile);
  // Writing it has changed the date of its folder, which may be watched.
  if (changed || !options.regenerate) {
    set_modified(manifest_path);
    print_diagnostics(session.diagnostics);
  }
  if (!options.regenerate) print_next_steps(session, manifest);
}

}  // namespace kgen
