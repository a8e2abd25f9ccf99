// Runs the CMake calls that configure LLVM, or build and install it, and leaves a stamp.
#include <fmt/format.h>

#include <unordered_map>

#include "generator/actions/action.h"
#include "generator/build_dir/output_tree.h"
#include "generator/deps/stored_inputs.h"
#include "generator/exec/unchanged.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"
#include "rules/llvm_build/inner_ninja.h"
#include "rules/llvm_build/inputs.h"

namespace kgen {
namespace {

Strings llvm_sources_of(const LlvmBuildSpec& spec, const Layout& layout) {
  LlvmBuild build{.source = spec.source, .tests = spec.has_tests};
  for (const std::string& folder : spec.external_projects) {
    build.external_projects.emplace_back("", folder);
  }
  const LlvmInputs inputs = llvm_inputs(build, layout.build_dir);
  return spec.installation.empty() ? inputs.configure : inputs.build;
}

// It reads only the files whose stamps are not those in `known`.
InputManifest manifest_of(const Strings& paths, const InputManifest& known, const Layout& layout) {
  std::unordered_map<std::string_view, const FileUse*> uses;
  for (const FileUse& file : known.reads) uses.emplace(file.path, &file);
  InputManifest manifest;
  for (const std::string& absolute : paths) {
    const std::string path = layout.relative(absolute);
    const auto use = uses.find(path);
    manifest.reads.push_back(use != uses.end() ? *use->second : FileUse{path});
  }
  InputChecker checker;
  checker.disk.look_at(manifest.reads);
  return checker.repeat(std::move(manifest));
}

// Among the files with other content than before, and those that a new file of their name may
// shadow.
std::optional<FileTime> oldest_changed_mtime(const InputManifest& before,
                                             const InputManifest& now) {
  std::unordered_map<std::string_view, Hash> contents;
  for (const FileUse& file : before.reads) contents.emplace(file.path, file.content);
  std::unordered_set<std::string_view> new_names;
  for (const FileUse& file : now.reads) {
    if (!contents.contains(file.path)) new_names.insert(file_name_of(file.path));
  }
  new_names.erase("CMakeLists.txt");
  std::optional<FileTime> oldest;
  for (const FileUse& file : now.reads) {
    const auto known = contents.find(file.path);
    if (known == contents.end() ||
        (known->second == file.content && !new_names.contains(file_name_of(file.path))))
      continue;
    const FileStatus status = status_of(file.path).value_or(FileStatus());
    if (status.is_regular) oldest = std::min(oldest.value_or(status.modified), status.modified);
  }
  return oldest;
}

}  // namespace

void run_llvm_build(StepRun& step, const LlvmBuildSpec& spec) {
  if (finish_if_unchanged(step)) return;
  const FileTime started = present_time();
  // A run that ends early leaves no claim that the folder is whole.
  remove_file(step.output);

  const bool builds = !spec.installation.empty();
  const std::string tree(parent_of(builds ? step.inputs.at(0) : step.output));
  // The sources as LLVM's Ninja last saw them. The step's own manifests go as soon as one changes.
  const std::string last_seen = join_path(tree, "kgen-sources");
  const InputManifest before = read_inputs(last_seen).value_or(InputManifest());
  InputManifest sources = manifest_of(llvm_sources_of(spec, step.layout), before, step.layout);
  if (builds) {
    if (const auto time = oldest_changed_mtime(before, sources)) backdate_builds(tree, *time);
    write_file(last_seen, pack_inputs(sources));
  }

  // Python would leave its caches among the sources.
  const ProcessOptions options{.environment = {"PYTHONDONTWRITEBYTECODE=1"}, .capture = false};
  for (const CmakeCall& call : spec.calls) {
    if (!run_process(call.words, options).ok()) throw ToolFailed(1);
  }

  // A file that was saved meanwhile has been built as either version.
  for (FileUse& file : sources.reads) {
    const FileStatus status = status_of(file.path).value_or(FileStatus());
    if (status.is_regular && status.changed > started) file = {file.path};
  }
  step.adopt(sources);
  if (builds) {
    write_file(last_seen, pack_inputs(sources));
    step.adopt(manifest_of(paths_of_output(spec.installation), {}, step.layout));
  }
  step.commit(fmt::format("{}\n", started));
}

}  // namespace kgen
