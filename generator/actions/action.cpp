#include "generator/actions/action.h"

#include <fmt/format.h>

#include <functional>
#include <memory>

#include "generator/actions/library_actions.h"
#include "generator/actions/partitions.h"
#include "generator/cache/cache_unit.h"
#include "generator/cache/cached_step.h"
#include "generator/cache/launcher_runner.h"
#include "generator/ci/import_part.h"
#include "generator/exec/remote_exec.h"
#include "generator/exec/tools.h"
#include "generator/exec/unchanged.h"
#include "generator/ninja/syntax.h"
#include "generator/pch/precompile.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"

namespace kgen {
namespace {

void run_tool(StepRun& step, const ToolSpec& /*spec*/) {
  step.runner->run_tool(step);
  step.commit();
}

void run_copy(StepRun& step, const CopySpec& /*spec*/) {
  step.commit(read_file(step.inputs.at(0)));
}

// `always` is for an action that answers to more than its recorded inputs.
enum class Runs : std::uint8_t { on_change, always };

struct Action {
  std::string_view name;
  std::function<void(StepRun&)> run;
  Runs runs;
};

template <typename Spec>
Action action(void (*run)(StepRun&, const Spec&), Runs runs = Runs::on_change) {
  return {Spec::action, [run](StepRun& step) { run(step, read_fields<Spec>(step.spec)); }, runs};
}

std::vector<Action> all_actions() {
  return {action(run_tool),
          action(run_copy),
          action(run_compile),
          action(run_back_end),
          action(run_codegen),
          action(run_partition, Runs::always),
          action(run_part_codegen),
          action(run_merge_parts),
          action(run_bundle),
          action(run_link),
          action(run_code_object),
          action(run_section),
          action(run_anchor_kernels),
          action(run_fat_binary),
          action(run_fat_binary_stub),
          action(run_command, Runs::always),
          action(run_embed),
          action(run_keep_uncalled),
          action(run_host_link),
          action(run_extract_bitcode),
          action(run_configure),
          action(run_symlink, Runs::always),
          action(run_llvm_build, Runs::always),
          action(run_precompile, Runs::always),
          action(run_cache_lookup, Runs::always),
          action(run_materialize, Runs::always),
          action(run_import_part, Runs::always)};
}

std::unique_ptr<Runner> runner_for(Route route) {
  if (route == Route::launcher) return std::make_unique<LauncherRunner>();
  if (route == Route::remote) return std::make_unique<RemoteRunner>();
  return std::make_unique<LocalRunner>();
}

}  // namespace

int run_action(Strings arguments) {
  if (arguments.size() == 1 && arguments[0].starts_with('@')) {
    arguments = ninja::split_arguments(read_file(arguments[0].substr(1)));
  }
  const std::vector<Action> actions = all_actions();
  const auto action =
      std::ranges::find(actions, arguments.empty() ? "" : arguments[0], &Action::name);
  if (action == actions.end() || !has(arguments, "--out")) {
    throw Failure("this is not a step of a build from this kgen", "run kgen again, then ninja");
  }
  try {
    StepRun step(arguments);
    if (action->runs == Runs::on_change && finish_if_unchanged(step)) return 0;
    step.expand_inputs();
    const Route route = step.context.execution.route;
    const std::unique_ptr<Runner> runner = runner_for(route);
    step.runner = runner.get();
    route == Route::cached ? run_cached(step, action->run) : action->run(step);
    return 0;
  } catch (const ToolFailed& failed) {
    return failed.status;
  }
}

}  // namespace kgen
