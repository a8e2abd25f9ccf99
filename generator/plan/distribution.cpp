// Marks the steps that a cache or a worker may stand in for; the actions do the rest.
#include "generator/plan/distribution.h"

#include <fmt/format.h>

#include <thread>

#include "generator/plan/recall.h"
#include "generator/plan/sendable.h"
#include "rules/recc.h"
#include "rules/system/failure.h"
#include "rules/system/paths.h"
#include "rules/system/process.h"

namespace kgen {
namespace {

constexpr std::string_view local_pool = "kgen_local";
constexpr std::string_view remote_pool = "kgen_remote";
// Each waiting step holds a recc process.
constexpr int remote_depth = 256;

std::string release_option(const Recipe& recipe, const Toolchain& toolchain) {
  return "release=" + to_hex(release_key(recipe, toolchain));
}

Strings find_launcher(Planner& planner) {
  const std::string& written = planner.options.launcher;
  if (written.find('/') < written.find(' ') && !written.starts_with('/')) {
    throw Failure(
        fmt::format("--launcher: '{}' is relative, and Ninja reruns kgen elsewhere", written),
        "give its full path");
  }
  if (const auto path = find_in_path(planner, written)) return {*path};
  Strings words = split(written, " ");
  const auto path = words.empty() ? std::nullopt : find_in_path(planner, words[0]);
  if (!path) {
    throw Failure(fmt::format("--launcher: cannot find a program '{}'", written),
                  "install it, or give its full path");
  }
  words[0] = *path;
  return words;
}

void plan_launcher(Planner& planner) {
  const Strings launcher = find_launcher(planner);
  planner.graph.watched.push_back(launcher[0]);
  const bool is_ccache = file_name_of(launcher[0]).starts_with("ccache");
  Strings through;
  for (const std::string& word : launcher) through.push_back("through=" + word);
  for (Rule& rule : planner.graph.rules) {
    Recipe& recipe = rule.recipe;
    if (!has_known_inputs(recipe)) continue;
    const auto has_word = [&](std::string_view word) {
      return std::ranges::find(recipe.command, word, &Argument::text) != recipe.command.end();
    };
    // Compiler caches know no OpenCL, and before LLVM 17 no spelling of an unlinked HIP object.
    const bool is_known = is_compile(recipe) && !has(recipe.options, "headers=none") &&
                          recipe.title != "OPENCL" &&
                          (planner.toolchain.llvm_version[0] >= 17 || !has_word("-emit-obj"));
    if (!is_known && !is_ccache) continue;
    recipe.options.emplace_back(is_known ? "send=launcher" : "send=ccache");
    recipe.options.push_back(release_option(recipe, planner.toolchain));
    append(recipe.options, through);
    // Other launchers may take the environment to a machine that lacks the log's folder.
    if (is_known && is_ccache) recipe.options.emplace_back("logs-jobs=true");
  }
  if (is_ccache || file_name_of(launcher[0]).starts_with("sccache")) plan_recall(planner, through);
}

void plan_remote(Planner& planner) {
  const std::optional<std::string> recc = find_in_path(planner, "recc");
  if (!recc) {
    throw Failure("--remote: cannot find the program 'recc'",
                  "it is part of BuildBox; install that, and add it to PATH");
  }
  require_remote_server();
  Graph& graph = planner.graph;
  graph.watched.push_back(*recc);
  for (Rule& rule : graph.rules) {
    Recipe& recipe = rule.recipe;
    if (!is_heavy(recipe) || !has_known_inputs(recipe)) continue;
    append(recipe.options,
           {"send=recc", release_option(recipe, planner.toolchain), "through=" + *recc});
  }
  graph.pools.emplace(local_pool, std::max(1U, std::thread::hardware_concurrency()));
  graph.pools.emplace(remote_pool, remote_depth);
  for (Step& step : graph.steps) {
    const bool is_sent = step.precompiled == nullptr && has(step.rule->recipe.options, "send=recc");
    if (step.pool.empty()) step.pool = is_sent ? remote_pool : local_pool;
  }
}

}  // namespace

std::optional<std::string> find_in_path(Planner& planner, const std::string& name) {
  if (contains(name, "/")) return find_program(name);
  planner.graph.searched_path = true;
  for (const std::string& folder : split(planner.options.program_path, ":")) {
    if (auto path = find_program(join_path(folder, name))) return path;
  }
  return std::nullopt;
}

void plan_distribution(Planner& planner) {
  const PlanOptions& options = planner.options;
  if (options.remote && !options.launcher.empty()) {
    throw Failure("--launcher and --remote exclude each other",
                  "drop --launcher: the service has a cache of its own");
  }
  if (options.remote) plan_remote(planner);
  if (!options.launcher.empty()) plan_launcher(planner);
}

}  // namespace kgen
