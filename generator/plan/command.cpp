// kind: command
#include <fmt/format.h>

#include "generator/plan/inherit.h"
#include "generator/plan/kinds.h"
#include "rules/system/files.h"
#include "rules/system/paths.h"
#include "rules/system/process.h"

namespace kgen {
namespace {

// An absolute path; a program that the build makes need not exist yet.
std::string find_command(Planner& planner, const Value& program) {
  const std::string& name = program.text;
  if (contains(name, "/")) {
    const std::string path = planner.layout.absolute(name);
    const bool is_made = std::ranges::any_of(
        planner.graph.artifacts,
        [&](const Artifact& artifact) { return planner.layout.absolute(artifact.path) == path; });
    if (is_made || find_program(path)) return path;
  } else {
    planner.graph.searched_path = true;
    Strings folders = split(planner.options.program_path, ":");
    folders.push_back(planner.toolchain.llvm_root + "/bin");
    for (const std::string& folder : folders) {
      if (const std::optional<std::string> path = find_program(join_path(folder, name)))
        return *path;
    }
  }
  std::string hint = "install it, or write $(source_dir)/NAME for a script of the project";
  if (contains(name, " ")) hint = "'run' is a list, which no shell reads: [program, argument, ...]";
  if (is_file(name)) hint = "make it executable, or name its interpreter first";
  planner.require(Problem{fmt::format("cannot find a program '{}' to run", name), hint},
                  program.where);
  return {};
}

void add_dependency_outputs(Planner& planner, const Content& content, const Arch* arch,
                            Strings& inputs) {
  for (const Dependency& dependency : content.deps) {
    if (dependency.named && dependency.target->is_per_arch())
      require_arch(planner, dependency, arch);
    for (const Artifact& artifact : planner.artifacts_of(*dependency.target)) {
      const Arch* own = artifact.output->arch;
      if (arch == nullptr || own == nullptr || own == arch) append_new(inputs, artifact.path);
    }
  }
}

void plan_run(Planner& planner, const Arch* arch) {
  const Target& target = planner.target();
  const Content& content = *target.content_for(arch);
  const Values& settings = *content.settings;
  Strings outputs;
  for (const Output& output : target.outputs) {
    if (output.arch == arch) outputs.push_back(planner.path(output));
  }
  Strings run = settings.texts("run");
  if (outputs.empty() || run.empty()) {
    refuse(target.where,
           fmt::format("under these conditions, '{}' has no 'run' or no 'outputs'", target.name),
           "give it both in every case");
  }

  const Value& program = *settings.each("run").begin();
  run[0] = find_command(planner, program);
  Strings inputs = planner.paths(settings, "inputs");
  add_dependency_outputs(planner, content, arch, inputs);
  // The program, and the script that an interpreter is given, need no declaring.
  const Project& project = planner.project;
  if (is_inside(run[0], project.build_dir)) append_new(inputs, planner.file(run[0], program.where));
  if (run.size() > 1 && is_inside(run[1], project.source_dir) &&
      !is_inside(run[1], project.build_dir) && is_file(run[1])) {
    append_new(inputs, planner.file(absolute_path(run[1]), program.where));
  }
  for (const std::string& output : outputs) {
    if (has(inputs, output))
      refuse(target.where, fmt::format("'{}' is an input and an output", output),
             "write to another file");
  }

  Recipe recipe{.action = "command", .title = "RUN"};
  if (!is_inside(run[0], project.build_dir)) {
    planner.graph.watched.push_back(run[0]);
    planner.graph.watched.emplace_back(parent_of(run[0]));
    recipe.options.push_back("program=" + to_hex(identity_of(run[0])));
  }
  for (size_t index = 1; index < outputs.size(); ++index)
    recipe.options.push_back("output=" + outputs[index]);
  if (const Value* depfile = settings.find("depfile")) {
    recipe.options.push_back("depfile=" + planner.layout.relative(normal_path(
                                              join_path(project.build_dir, depfile->text))));
  }
  Step step = planner.step(recipe.add(run), std::move(inputs), arch, outputs[0]);
  step.also_writes.assign(outputs.begin() + 1, outputs.end());
  planner.add(std::move(step));
}

}  // namespace

void plan_command(Planner& planner) {
  const Target& target = planner.target();
  if (!target.is_per_arch()) plan_run(planner, nullptr);
  for (const Slice& slice : target.slices) {
    if (target.is_per_arch()) plan_run(planner, slice.arch);
  }
  for (const Output& output : target.outputs) planner.add_artifact(output);
}

}  // namespace kgen
