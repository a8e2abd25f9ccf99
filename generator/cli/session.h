// Takes a project from its files to a graph of steps, and writes nothing.
#pragma once

#include <functional>
#include <string>

#include "generator/cli/options.h"
#include "generator/cli/terminal.h"
#include "generator/plan/plan.h"
#include "rules/base/files.h"
#include "rules/toolchain/find.h"

namespace kgen {

struct Session {
  // Reports the errors and throws Reported if there are any. Warnings wait in `diagnostics`.
  explicit Session(const Options& options,
                   const std::function<void(const Diagnostics&)>& report = print_diagnostics);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() = default;

  FileTime started = present_time();
  Diagnostics diagnostics;
  Description description;
  Layout layout;
  ToolchainRequest request;
  Toolchain toolchain;
  // With `native` resolved.
  Choices choices;
  std::optional<CachedDriver> driver;
  PlanOptions plan_options;
  Project project;
  Graph graph;
  // What the machine lacks, when `works_without_rocm` has left the graph empty.
  std::optional<Problem> unplanned;

 private:
  void resolve(const Options& options);
  void plan(const Options& options);
  void plan_if_possible(const Options& options, const std::vector<Problem>& lacks);
};

Layout choose_layout(const Options& options, const std::string& project_file);

// As in "3 targets, 2 architectures, 20 steps".
std::string summary_of(const Session& session);

// Prints the warnings, and says what could not be checked.
void print_remarks(const Session& session);

// `build_dir` may be "" when there is none.
ToolchainRequest toolchain_request(const Options& options, const std::string& build_dir);

// The build folder that a command reads: -B, or else ./build, or else the present folder. In an
// adopted build, it is kgen's folder there.
std::string existing_build_dir(const Options& options);

}  // namespace kgen
