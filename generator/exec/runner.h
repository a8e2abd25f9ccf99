// Who runs a step's tools: this machine, a launcher such as ccache, or a remote worker.
#pragma once

#include "generator/graph/step_spec.h"
#include "rules/base/process.h"

namespace kgen {

class StepRun;

class Runner {
 public:
  Runner() = default;
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner() = default;

  // Both write the step's temporary file and note what was read, or throw ToolFailed.
  virtual void run_tool(StepRun& step) = 0;
  virtual void compile(StepRun& step, const CompileSpec& spec) = 0;
};

class LocalRunner : public Runner {
 public:
  void run_tool(StepRun& step) override;
  void compile(StepRun& step, const CompileSpec& spec) override;
};

}  // namespace kgen
