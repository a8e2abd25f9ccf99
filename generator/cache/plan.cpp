#include "generator/cache/plan.h"

#include <fmt/format.h>

#include <unordered_set>

#include "generator/cache/plan_units.h"
#include "generator/graph/step_traits.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"

namespace kgen {
namespace {

Strings launcher_words(GraphBuilder& builder, const std::string& written) {
  if (written.find('/') < written.find(' ') && !written.starts_with('/')) {
    throw Failure(
        fmt::format("--launcher: '{}' is relative, and Ninja reruns kgen elsewhere", written),
        "give its full path");
  }
  if (const auto path = builder.find_in_path(written)) return {*path};
  Strings words = split(written, " ");
  const auto path = words.empty() ? std::nullopt : builder.find_in_path(words[0]);
  if (!path) {
    throw Failure(fmt::format("--launcher: cannot find a program '{}'", written),
                  "install it, or give its full path");
  }
  words[0] = *path;
  return words;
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

Launcher find_launcher(GraphBuilder& builder, const std::string& written) {
  if (written.empty()) return {};
  Launcher launcher{launcher_words(builder, written)};
  const std::string_view name = file_name_of(launcher.words[0]);
  launcher.is_ccache = name.starts_with("ccache");
  launcher.keeps_any_file = launcher.is_ccache || name.starts_with("sccache");
  builder.graph.watched.push_back(launcher.words[0]);
  return launcher;
}

void plan_launcher(GraphBuilder& builder, const Launcher& launcher) {
  if (launcher.words.empty()) return;
  Execution access{.through = launcher.words};
  if (launcher.keeps_any_file) {
    access.blank_source =
        builder.constant_file(takes_preprocessed_source(launcher) ? "blank.i" : "blank.c", "");
  }
  // A cache cannot check a precompiled header, so kgen runs these compiles and checks for it.
  std::unordered_set<const Rule*> with_shortcuts;
  for (const Compilation& compilation : builder.graph.compilations) {
    if (compilation.obstacle.empty()) with_shortcuts.insert(compilation.rule);
  }
  for (Rule& rule : builder.graph.rules) {
    const bool is_launched = rule.traits.is_launchable && !with_shortcuts.contains(&rule);
    if (!rule.traits.is_cacheable || (!is_launched && !launcher.keeps_any_file)) continue;
    rule.execution = access;
    rule.execution.route = is_launched ? Route::launcher : Route::cached;
    rule.execution.release = release_of(rule.recipe, builder.toolchain);
    // Other launchers may take the environment to a machine that lacks the log's folder.
    rule.execution.logs_jobs = is_launched && launcher.is_ccache;
  }
  if (launcher.keeps_any_file) plan_cache_units(builder, access);
}

}  // namespace kgen
