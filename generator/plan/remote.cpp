#include "generator/plan/remote.h"

#include <thread>

#include "generator/graph/step_traits.h"
#include "rules/base/failure.h"
#include "rules/tools/recc.h"

namespace kgen {
namespace {

constexpr std::string_view local_pool = "kgen_local";
constexpr std::string_view remote_pool = "kgen_remote";
// Each waiting step holds a recc process.
constexpr int remote_depth = 256;

}  // namespace

void plan_remote(Planner& planner) {
  if (!planner.options.remote) return;
  const std::optional<std::string> recc = planner.find_in_path("recc");
  if (!recc) {
    throw Failure("--remote: cannot find the program 'recc'",
                  "it is part of BuildBox; install that, and add it to PATH");
  }
  require_remote_server();
  Graph& graph = planner.graph;
  for (Rule& rule : graph.rules) {
    if (rule.traits.is_remotable) {
      rule.execution = {Route::remote, release_of(rule.recipe, planner.toolchain), {*recc}};
    }
  }
  graph.pools.emplace(local_pool, std::max(1U, std::thread::hardware_concurrency()));
  graph.pools.emplace(remote_pool, remote_depth);
  for (Step& step : graph.steps) {
    const bool is_remote = step.rule->traits.is_remotable;
    if (step.pool.empty()) step.pool = is_remote ? remote_pool : local_pool;
  }
}

}  // namespace kgen
