// Runs the CMake calls that configure LLVM, or build and install it, and leaves a stamp.
#include <fmt/format.h>

#include <filesystem>

#include "generator/actions/action.h"
#include "generator/build_dir/depfile.h"
#include "rules/base/process.h"
#include "rules/llvm_build/inputs.h"

namespace kgen {
namespace {

Strings files_under(const std::string& folder) {
  Strings files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  return files;
}

}  // namespace

void run_llvm_build(StepRun& step, const LlvmBuildSpec& spec) {
  const FileTime started = present_time();
  LlvmBuild build{.source = spec.source, .tests = spec.has_tests};
  for (const std::string& folder : spec.external_projects) {
    build.external_projects.emplace_back("", folder);
  }
  const std::string& installation = spec.installation;

  // A run that ends early leaves no claim that the folder is whole.
  remove_file(step.output);
  for (const CmakeCall& call : spec.calls) {
    if (!run_process(call.words, {.capture = false}).ok()) throw ToolFailed(1);
  }

  // Far too many files to hash for a record, so they go into the depfile alone.
  const LlvmInputs inputs = llvm_inputs(build, step.layout.build_dir);
  DepfileWriter depfile(step.layout, "output");
  bool saw_a_change = false;
  for (const std::string& path : installation.empty() ? inputs.configure : inputs.build) {
    depfile.add(path);
    const FileStatus status = status_of(path).value_or(FileStatus());
    saw_a_change = saw_a_change || (status.is_regular && status.modified > started);
  }
  if (saw_a_change) depfile.keep_dirty();
  if (!installation.empty()) {
    for (const std::string& path : files_under(installation)) depfile.add(path);
  }
  step.commit(fmt::format("{}\n", started));
  write_file(step.output + std::string(depfile_suffix), depfile.text() + "\n");
}

}  // namespace kgen
