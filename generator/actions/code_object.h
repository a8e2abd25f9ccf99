// Looks inside a code object, since lld exits 0 on several wrong ones.
#pragma once

#include "generator/exec/step_run.h"
#include "rules/amdgpu/code_object.h"

namespace kgen {

// The kernels of the metadata that a loader would not find.
Strings lost_kernels(const std::string& bytes, const CodeObject& object);

// Of the step's temporary file. Throws a Failure.
void check_code_object(const StepRun& step, const LinkSpec& spec, bool must_be_exact);

}  // namespace kgen
