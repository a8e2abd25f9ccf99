// Compiles one source with and without a precompiled header, and compares what comes out. The
// source includes the headers, probes for state that they leave open, and calls their functions.
#pragma once

#include "generator/exec/step_run.h"
#include "generator/pch/facts.h"
#include "generator/pch/preprocessed.h"

namespace kgen {

// The header is the step's temporary file, and `text` what it holds. Returns why sources must not
// use it, or "" if IR, diagnostics and macros are equal. The other compile starts from the
// header `runtime`, unless that is "".
std::string witness_objection(StepRun& step, PrecompiledFacts& facts, const Preprocessed& text,
                              const std::string& runtime);

}  // namespace kgen
