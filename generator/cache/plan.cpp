#include "generator/cache/plan.h"

#include <fmt/format.h>

#include "generator/cache/plan_units.h"
#include "generator/graph/step_traits.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"

namespace kgen {
namespace {

Strings launcher_words(Planner& planner) {
  const std::string& written = planner.options.launcher;
  if (written.find('/') < written.find(' ') && !written.starts_with('/')) {
    throw Failure(
        fmt::format("--launcher: '{}' is relative, and Ninja reruns kgen elsewhere", written),
        "give its full path");
  }
  if (const auto path = planner.find_in_path(written)) return {*path};
  Strings words = split(written, " ");
  const auto path = words.empty() ? std::nullopt : planner.find_in_path(words[0]);
  if (!path) {
    throw Failure(fmt::format("--launcher: cannot find a program '{}'", written),
                  "install it, or give its full path");
  }
  words[0] = *path;
  return words;
}

// Compiler caches know no OpenCL, and before LLVM 17 no spelling of an unlinked HIP object.
bool can_be_launched(const Recipe& recipe, const Toolchain& toolchain) {
  const bool is_unlinked_hip =
      std::ranges::find(recipe.command, "-emit-obj", &Argument::text) != recipe.command.end();
  return is_compile(recipe) && !has(recipe.options, "headers=none") && recipe.title != "OPENCL" &&
         (toolchain.llvm_version[0] >= 17 || !is_unlinked_hip);
}

// That spares the cache a process for each call.
bool takes_preprocessed_source(const Launcher& launcher) {
  if (launcher.is_ccache) return true;
  const Strings words = split(run_process({launcher.words[0], "--version"}).output, " .");
  const auto number = [&](size_t place) {
    return place < words.size() ? parse_integer(words[place]).value_or(0) : 0;
  };
  return std::pair(number(1), number(2)) >= std::pair(0LL, 13LL);
}

}  // namespace

void find_launcher(Planner& planner) {
  if (planner.options.launcher.empty()) return;
  Launcher& launcher = planner.launcher;
  launcher.words = launcher_words(planner);
  const std::string_view name = file_name_of(launcher.words[0]);
  launcher.is_ccache = name.starts_with("ccache");
  launcher.keeps_any_file = launcher.is_ccache || name.starts_with("sccache");
  planner.graph.watched.push_back(launcher.words[0]);
}

void plan_launcher(Planner& planner) {
  const Launcher& launcher = planner.launcher;
  if (launcher.words.empty()) return;
  Strings through;
  for (const std::string& word : launcher.words) through.push_back("through=" + word);
  if (launcher.keeps_any_file) {
    const char* name = takes_preprocessed_source(launcher) ? "blank.i" : "blank.c";
    through.push_back("blank=" + planner.constant_file(name, ""));
  }

  // A cache cannot check a precompiled header, so kgen runs these compiles and checks for it.
  std::unordered_set<const Rule*> with_shortcuts;
  for (const Compilation& compilation : planner.graph.compilations) {
    if (compilation.obstacle.empty()) with_shortcuts.insert(compilation.rule);
  }
  for (Rule& rule : planner.graph.rules) {
    Recipe& recipe = rule.recipe;
    const bool is_launched =
        can_be_launched(recipe, planner.toolchain) && !with_shortcuts.contains(&rule);
    if (!has_known_inputs(recipe) || (!is_launched && !launcher.keeps_any_file)) continue;
    append(recipe.options, {is_launched ? "send=launcher" : "keep=true",
                            release_option(recipe, planner.toolchain)});
    append(recipe.options, through);
    // Other launchers may take the environment to a machine that lacks the log's folder.
    if (is_launched && launcher.is_ccache) recipe.options.emplace_back("logs-jobs=true");
  }
  if (launcher.keeps_any_file) plan_cache_units(planner, through);
}

}  // namespace kgen
