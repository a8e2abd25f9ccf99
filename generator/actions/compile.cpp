// Compiles a source, with a precompiled header where one fits.
#include "generator/actions/action.h"
#include "generator/actions/kernels_in_cxx.h"
#include "generator/exec/tools.h"
#include "generator/pch/source_offsets.h"
#include "generator/pch/use.h"
#include "rules/base/paths.h"
#include "rules/tools/foreign_ir.h"

namespace kgen {

void run_compile(StepRun& step, const CompileSpec& spec) {
  // Generation has not seen IR that the build makes.
  if (spec.foreign_ir_version != 0) {
    ForeignIr::read(step.command[0], join_path(step.layout.ninja_dir, step.inputs.at(0)))
        .require(step.inputs[0], TargetId::parse(step.context.arch), spec.foreign_ir_version);
  }
  step.record.source = step.inputs.at(0);
  try {
    if (!compile_with_precompiled(step, spec)) step.runner->compile(step, spec);
  } catch (const ToolFailed&) {
    hint_at_hip(step, true);
    throw;
  }
  hint_at_hip(step, false);
  note_named_files(step);
  step.record.source_command = source_command(step);
  // Only messages use them, and a back end that has one hands over to the plain command.
  if (spec.ignores_offsets && moved_only_offsets(step)) return step.commit(read_file(step.output));
  step.commit();
}

}  // namespace kgen
