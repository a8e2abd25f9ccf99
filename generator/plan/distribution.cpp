// Marks the steps that a cache or a worker may stand in for; the actions do the rest.
#include "generator/plan/distribution.h"

#include <fmt/format.h>

#include <thread>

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

// These write a second file, or make the output depend on the machine or on how it was called.
bool ties_to_this_run(const Argument& argument) {
  constexpr auto parts = std::to_array<std::string_view>(
      {"save-temps", "time-trace", "split-dwarf", "optimization-record", "remarks-output",
       "coverage", "profile-arcs", "stack-usage", "save-stats", "-fmodules", "-record-",
       "record-command-line", "record-gcc-switches", "=native", "serialize-diagnostics",
       "output-file", "-MJ", "-fembed-bitcode"});
  const std::string& text = argument.text;
  if (!text.starts_with('-') || text.starts_with("-D") || text.starts_with("-I") ||
      text.starts_with("-ffile-prefix-map=")) {
    return false;
  }
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

bool is_compile(const Recipe& recipe) { return recipe.action == "compile"; }

bool is_heavy(const Recipe& recipe) {
  return is_compile(recipe) || recipe.title == "CODEGEN" || recipe.title == "OPT" ||
         recipe.title == "LTO";
}

// Whether the action can list all that the step reads.
bool has_known_inputs(const Recipe& recipe) {
  if (std::ranges::any_of(recipe.command, ties_to_this_run)) return false;
  // The user's flags follow the output, and may make the linker search for files.
  if (recipe.action == "link") return recipe.command.back().slot == Slot::output;
  return is_heavy(recipe) || has(Strings{"LLVM-LINK", "BUNDLE", "FATBIN", "STRIP"}, recipe.title);
}

// Unlike the key in the step's command, it is the same on every machine with this toolchain.
std::string release_option(const Recipe& recipe, const Toolchain& toolchain) {
  Hash key = 0;
  for (const Tool tool : recipe.tools) key = hash_of(to_hex(toolchain.program(tool).release), key);
  if (recipe.reads_device_libraries) {
    key = hash_of(to_hex(toolchain.device_libraries.identity), key);
  }
  return "release=" + to_hex(key);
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
    for (const std::string& word : launcher) recipe.options.push_back("through=" + word);
  }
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
