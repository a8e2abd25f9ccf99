// Has clang precompile a header, and proves that the result defines things in the source's order.
//
// Clang emits a precompiled header's definitions in the order in which it stored them, where
// namespaces come last. That moves code, and changes the order of static initialisation.
#pragma once

#include <string>

#include "generator/exec/step_run.h"
#include "generator/pch/facts.h"

namespace kgen {

// The text of the file that includes `headers`.
std::string prefix_text(const Strings& headers);

// Writes the step's draft, and notes what it read. Returns whether sources may use it.
bool build_precompiled(StepRun& step, const PrecompiledFacts& facts);

}  // namespace kgen
