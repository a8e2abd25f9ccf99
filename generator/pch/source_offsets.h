// Bitcode records where each inline `asm` stands, as an offset into all the text that clang has
// loaded. A precompiled header moves it, and so does an edit anywhere above it.
#pragma once

#include "generator/exec/step_run.h"

namespace kgen {

// Whether the step's temporary file may have any.
bool has_source_offsets(StepRun& step);
// The lines of textual IR, without those offsets.
Strings lines_without_offsets(const std::string& module);
// Whether the step's new bitcode differs from its last output in those offsets alone.
bool moved_only_offsets(StepRun& step);

}  // namespace kgen
