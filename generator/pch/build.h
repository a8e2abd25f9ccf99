// Has clang precompile a header, and decides whether sources may use it.
#pragma once

#include "generator/exec/step_run.h"
#include "generator/pch/facts.h"
#include "generator/pch/precompile.h"

namespace kgen {

// Writes the step's temporary file, notes what it read, and fills in what the preprocessor says of
// it. Returns why no source may use it, or "".
std::string build_precompiled(StepRun& step, const PrecompileSpec& spec, PrecompiledFacts& facts);

}  // namespace kgen
