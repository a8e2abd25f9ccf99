// Finding out which files a clang call read.
#pragma once

#include <string>

#include "generator/exec/step_run.h"

namespace kgen {

// Clang 22 ignores -MD on a device-only HIP compile, and `-Wp,` splits paths at commas.
Strings header_list_flags(const std::string& depfile);

// Notes what the depfile lists. Throws a Failure when there is none.
void note_headers(StepRun& step, const std::string& depfile);

// Notes what `.include` and `.incbin` may name in the files noted so far, which no depfile lists.
void note_assembler_files(StepRun& step);

}  // namespace kgen
