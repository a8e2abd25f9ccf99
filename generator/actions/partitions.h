// The actions of partition/steps.h.
#pragma once

#include "generator/exec/step_run.h"
#include "generator/partition/steps.h"

namespace kgen {

void run_partition(StepRun& step, const PartitionSpec& spec);
void run_part_codegen(StepRun& step, const PartCodegenSpec& spec);
void run_merge_parts(StepRun& step, const MergePartsSpec& spec);

}  // namespace kgen
