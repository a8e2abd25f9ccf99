// Hands a step whose inputs are all known to a remote worker, through recc.
#pragma once

#include "generator/exec/runner.h"

namespace kgen {

class RemoteRunner : public Runner {
 public:
  void run_tool(StepRun& step) override;
  void compile(StepRun& step, const CompileSpec& spec) override;
};

}  // namespace kgen
