// What the plan tells every action: how to run the step, and how its command is made up.
#pragma once

#include "generator/graph/fields.h"
#include "rules/tools/recipe.h"

namespace kgen {

// `cached` runs here, and keeps the result in a compiler cache.
enum class Route : std::uint8_t { local, cached, launcher, remote };

struct Execution {
  Route route = Route::local;
  // Of the tools, and equal on every machine that has them.
  Hash release = 0;
  // The command of the launcher, or of recc.
  Strings through;
  // An empty file, for a compiler cache to take for a source.
  std::string blank_source;
  // Whether clang can tell that the launcher ran it.
  bool logs_jobs = false;

  void fields(auto&& field) {
    field("route", route);
    field("release", release);
    field("through", through);
    field("blank", blank_source);
    field("logs-jobs", logs_jobs);
  }
};

struct StepContext {
  // So that Ninja runs a step again once a tool is replaced, whatever its mtime.
  Hash tools = 0;
  std::string arch;
  FileType makes = FileType::other;
  // Where the recipe has its inputs, its output and its form, as in `12f,13i,15o`.
  std::string slots;
  // These four are as in the Recipe.
  size_t described = 0;
  std::string input_flag;
  DependencyFlag dependency_flag = DependencyFlag::none;
  std::string side_folder;
  bool is_host_pass = false;
  Execution execution;

  void fields(auto&& field) {
    field("tools", tools);
    field("arch", arch);
    field("makes", makes);
    field("slots", slots);
    field("described", described);
    field("input-flag", input_flag);
    field("dependency-flag", dependency_flag);
    field("side-files", side_folder);
    field("host-pass", is_host_pass);
    field("", execution);
  }
};

// The letter of each Slot in `slots`, or a blank for one that Ninja fills for good.
inline constexpr std::string_view slot_letters = " io   f";

}  // namespace kgen
