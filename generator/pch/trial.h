// Calls of clang with a precompiled header's flags, whose failure is an answer and not an error.
#pragma once

#include "generator/exec/tools.h"

namespace kgen {

// Starts from the header `precompiled`, unless that is "". Throws only when the machine is at
// fault.
ProcessResult run_trial(StepRun& step, Strings command, const std::string& precompiled);

struct Trial {
  // Nothing after an error.
  std::optional<std::string> output;
  std::string messages;
  // How the messages name the source.
  std::string source;
};

// Compiles a source with this text. No warning is hidden, and none is an error.
Trial try_source(StepRun& step, Strings command, const std::string& text, const Strings& flags,
                 const std::string& precompiled);

}  // namespace kgen
