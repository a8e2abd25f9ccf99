// Runs the CMake calls that configure LLVM, or build and install it, and leaves a stamp.
#include <fmt/format.h>

#include <filesystem>

#include "generator/actions/action.h"
#include "generator/build_dir/depfile.h"
#include "rules/base/process.h"
#include "rules/llvm_build/inputs.h"

namespace kgen {
namespace {

void run_commands(const StepRun& step) {
  auto first = step.command.begin();
  for (const std::string& words : step.options("words")) {
    const auto last = first + parse_integer(words).value_or(0);
    if (!run_process({first, last}, {.capture = false}).ok()) throw ToolFailed(1);
    first = last;
  }
}

Strings files_under(const std::string& folder) {
  Strings files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  return files;
}

}  // namespace

void run_llvm_build(StepRun& step) {
  const FileTime started = present_time();
  LlvmBuild build{.source = step.option("source"), .tests = !step.option("tests").empty()};
  for (const std::string& folder : step.options("external")) {
    build.external_projects.emplace_back("", folder);
  }
  const std::string installation = step.option("installs");

  // A run that ends early leaves no claim that the folder is whole.
  remove_file(step.output);
  run_commands(step);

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
  write_file(step.output + ".kgen-deps", depfile.text() + "\n");
}

}  // namespace kgen
