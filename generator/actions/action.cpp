#include "generator/actions/action.h"

#include <fmt/format.h>

#include "generator/cache/cached_step.h"
#include "generator/exec/tools.h"
#include "generator/exec/unchanged.h"
#include "generator/ninja/syntax.h"
#include "generator/pch/facts.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"

namespace kgen {
namespace {

void run_tool(StepRun& step) {
  run_recipe(step);
  step.commit();
}

void run_copy(StepRun& step) { step.commit(read_file(step.inputs.at(0))); }

struct Action {
  std::string_view name;
  void (*run)(StepRun&);
};

constexpr auto actions = std::to_array<Action>({{"tool", run_tool},
                                                {"copy", run_copy},
                                                {"embed", run_embed},
                                                {"compile", run_compile},
                                                {"back-end", run_back_end},
                                                {"precompile", run_precompile},
                                                {"generate-code", run_generate_code},
                                                {"bundle", run_bundle},
                                                {"link", run_link},
                                                {"code-object", run_code_object},
                                                {"section", run_section},
                                                {"anchor-kernels", run_anchor_kernels},
                                                {"fat-binary", run_fat_binary},
                                                {"fat-binary-stub", run_fat_binary_stub},
                                                {"command", run_command},
                                                {"keep-uncalled", run_keep_uncalled},
                                                {"cache-lookup", run_cache_lookup},
                                                {"materialize", run_materialize},
                                                {"import-part", run_import_part},
                                                {"llvm-build", run_llvm_build}});

// A command may read more than it declares, and the others answer to more than their inputs.
bool depends_only_on_inputs(std::string_view action, const StepRun& step) {
  if (action == "precompile") return is_file(PrecompiledFacts::file_for(step.output));
  return !has(Strings{"command", "llvm-build", "cache-lookup", "materialize", "import-part"},
              action);
}

}  // namespace

int run_action(Strings arguments) {
  if (arguments.size() == 1 && arguments[0].starts_with('@')) {
    arguments = ninja::split_arguments(read_file(arguments[0].substr(1)));
  }
  const auto* action =
      std::ranges::find(actions, arguments.empty() ? "" : arguments[0], &Action::name);
  if (action == actions.end() || !has(arguments, "--out")) {
    throw Failure("this is not a step of a build from this kgen", "run kgen again, then ninja");
  }
  try {
    StepRun step(arguments);
    if (depends_only_on_inputs(action->name, step) && finish_if_unchanged(step)) return 0;
    step.option("keep") == "true" ? run_cached(step, action->run) : action->run(step);
    return 0;
  } catch (const ToolFailed& failed) {
    return failed.status;
  }
}

}  // namespace kgen
