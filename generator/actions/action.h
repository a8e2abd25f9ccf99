// What Ninja runs for each step, or `kgen action @FILE` with the same in a file:
//   kgen action NAME BUILD_DIR CONTEXT... [--with SPEC...] --out FILE --in FILE... [--also FILE...]
//               --run [COMMAND...]
#pragma once

#include <string>

#include "generator/exec/step_run.h"

namespace kgen {

// Returns the exit status. `arguments` follow the word `action`.
int run_action(Strings arguments);

void run_compile(StepRun& step, const CompileSpec& spec);
void run_back_end(StepRun& step, const BackEndSpec& spec);
void run_codegen(StepRun& step, const CodegenSpec& spec);
void run_bundle(StepRun& step, const BundleSpec& spec);
void run_link(StepRun& step, const LinkSpec& spec);
void run_code_object(StepRun& step, const CodeObjectSpec& spec);
void run_section(StepRun& step, const SectionSpec& spec);
void run_anchor_kernels(StepRun& step, const AnchorKernelsSpec& spec);
void run_fat_binary(StepRun& step, const FatBinarySpec& spec);
void run_fat_binary_stub(StepRun& step, const FatBinaryStubSpec& spec);
void run_command(StepRun& step, const CommandSpec& spec);
void run_embed(StepRun& step, const EmbedFileSpec& spec);
void run_keep_uncalled(StepRun& step, const KeepUncalledSpec& spec);
void run_llvm_build(StepRun& step, const LlvmBuildSpec& spec);

}  // namespace kgen
