// Compiles through a compiler cache, and makes up for what such caches overlook.
#pragma once

#include "generator/exec/step_run.h"

namespace kgen {

// The environment of a call of the launcher, without the settings that would make a hit unsound.
Strings launcher_environment();

class LauncherRunner : public LocalRunner {
 public:
  void compile(StepRun& step, const CompileSpec& spec) override;
};

}  // namespace kgen
