// The actions of library_specs.h.
#pragma once

#include "generator/exec/step_run.h"
#include "generator/graph/library_specs.h"

namespace kgen {

void run_host_link(StepRun& step, const HostLinkSpec& spec);
void run_extract_bitcode(StepRun& step, const ExtractBitcodeSpec& spec);
void run_symlink(StepRun& step, const SymlinkSpec& spec);
void run_configure(StepRun& step, const ConfigureSpec& spec);

}  // namespace kgen
