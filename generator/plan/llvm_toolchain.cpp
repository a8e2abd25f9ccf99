#include "generator/plan/kinds.h"
#include "rules/system/failure.h"

namespace kgen {

void plan_llvm_toolchain(Planner&) { throw Failure("llvm_toolchain is not built yet"); }

}  // namespace kgen
