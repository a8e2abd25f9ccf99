// Generates code from a linked module.
#include "generator/actions/action.h"
#include "generator/exec/tools.h"

namespace kgen {

void run_codegen(StepRun& step, const CodegenSpec& spec) {
  step.runner->run_tool(step);
  if (!spec.assembly.empty()) {
    const ProcessResult result =
        run_locally(step, tool_command(step, {.output = spec.assembly, .form = Strings{"-S"}}));
    // Its warnings have been printed.
    if (!result.ok()) report_or_throw(step, result);
  }
  step.commit();
}

}  // namespace kgen
