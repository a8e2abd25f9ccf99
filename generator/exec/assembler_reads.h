// Finding the files that `.include` and `.incbin` read, which no depfile lists.
#pragma once

#include "generator/exec/step_run.h"

namespace kgen {

// Notes what the files noted so far may name.
void note_assembler_files(StepRun& step, bool is_preprocessed);

}  // namespace kgen
