#include "generator/actions/action.h"
#include "rules/system/failure.h"

namespace kgen {

void run_llvm_build(StepRun&) { throw Failure("llvm_toolchain is not built yet"); }

}  // namespace kgen
