// kind: command
#include <fmt/format.h>

#include "generator/plan/inherit.h"
#include "generator/plan/kinds/kinds.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"

namespace kgen {
namespace {

// The program of the dependency that bears this name, or "".
std::string program_among_deps(Planner& planner, const Content& content, const Arch* arch,
                               const std::string& name) {
  for (const Dependency& dependency : content.deps) {
    const Target& other = *dependency.target;
    if (other.kind != Kind::executable || other.name != name) continue;
    for (const Artifact& artifact : planner.artifacts_of(other)) {
      if (artifact.output->arch == nullptr || artifact.output->arch == arch) {
        return planner.layout.absolute(artifact.path);
      }
    }
  }
  return {};
}

// Paths elsewhere in the file are relative to it, so one is easily written that way here too.
void refuse_source_relative(const Planner& planner, const Values& settings,
                            const Strings& outputs) {
  const std::string& source_dir = planner.project.source_dir;
  if (planner.layout.ninja_dir == source_dir) return;
  const Strings inputs = settings.texts("inputs");
  size_t position = 0;
  for (const Value& argument : settings.each("run")) {
    const bool may_be_script = position++ == 1;
    if (argument.text.starts_with('/') || has(outputs, normal_path(argument.text))) continue;
    const std::string path = normal_path(join_path(source_dir, argument.text));
    const std::string seen = planner.layout.absolute(argument.text);
    const bool means_source = has(inputs, path) || (may_be_script && is_file(path));
    if (!means_source || is_file(seen) || is_made(planner, seen)) continue;
    refuse(argument.where,
           fmt::format("the command runs in Ninja's folder, which has no '{}'", argument.text),
           fmt::format("write $(source_dir)/{}", argument.text));
  }
}

// An absolute path; a program that the build makes need not exist yet.
std::string find_command(Planner& planner, const Value& program) {
  const std::string& name = program.text;
  if (contains(name, "/")) {
    const std::string path = planner.layout.absolute(name);
    if (is_made(planner, path) || find_program(path)) return path;
  } else {
    if (const auto path = planner.find_in_path(name)) return *path;
    if (const auto path = find_program(planner.toolchain.llvm_root + "/bin/" + name)) return *path;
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
    if (dependency.named && dependency.target->is_per_arch()) {
      require_arch(planner, dependency, arch);
    }
    for (const Artifact& artifact : planner.artifacts_of(*dependency.target)) {
      const Arch* own = artifact.output->arch;
      if (arch == nullptr || own == nullptr || own == arch) append_new(inputs, artifact.path);
    }
    // A program may keep its bytes when a library that it loads changes.
    for (const auto& [own, parts] : planner.products(*dependency.target).host) {
      if (arch != nullptr && own != nullptr && own != arch) continue;
      for (const Library& library : parts.libraries) {
        for (const std::string& file : library.made_files) append_new(inputs, file);
      }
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
  run[0] = program_among_deps(planner, content, arch, program.text);
  if (run[0].empty()) run[0] = find_command(planner, program);
  refuse_source_relative(planner, settings, outputs);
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
    if (has(inputs, output)) {
      refuse(target.where, fmt::format("'{}' is an input and an output", output),
             "write to another file");
    }
  }

  CommandSpec spec{.more_outputs = Strings(outputs.begin() + 1, outputs.end())};
  if (const Value* depfile = settings.find("depfile")) {
    spec.depfile =
        planner.layout.relative(normal_path(join_path(project.build_dir, depfile->text)));
  }
  Recipe recipe{.title = "RUN"};
  recipe.add_flags(settings.flags("run")).command[0].text = run[0];
  Step step = planner.step(std::move(spec), std::move(recipe), std::move(inputs), arch, outputs[0]);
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
