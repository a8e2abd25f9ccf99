// What Ninja runs for each step, or `kgen action @FILE` with the same in a file:
//   kgen action NAME BUILD_DIR [NAME=VALUE...] --out FILE --in FILE... [--also FILE...]
//               [--with NAME=VALUE...] --run [COMMAND...]
#pragma once

#include <string>

#include "generator/exec/step_run.h"

namespace kgen {

// Returns the exit status. `arguments` follow the word `action`.
int run_action(Strings arguments);

void run_compile(StepRun& step);
void run_back_end(StepRun& step);
void run_precompile(StepRun& step);
void run_generate_code(StepRun& step);
void run_bundle(StepRun& step);
void run_link(StepRun& step);
void run_code_object(StepRun& step);
void run_section(StepRun& step);
void run_anchor_kernels(StepRun& step);
void run_fat_binary(StepRun& step);
void run_fat_binary_stub(StepRun& step);
void run_command(StepRun& step);
void run_embed(StepRun& step);
void run_keep_uncalled(StepRun& step);
void run_cache_lookup(StepRun& step);
void run_materialize(StepRun& step);
void run_import_part(StepRun& step);
void run_llvm_build(StepRun& step);

}  // namespace kgen
