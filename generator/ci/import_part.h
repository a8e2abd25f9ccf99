// The step that copies a part from a CI job's folder.
#pragma once

#include "generator/exec/step_run.h"

namespace kgen {

// The inputs are the part, then the sources that it must have been made from.
struct ImportPartSpec {
  static constexpr std::string_view action = "import-part";
  std::string job;
  // So that a part is checked again when the description changes.
  std::string fingerprint;
  // The hash of the command that the job lists for it, if it is an output.
  std::string command;

  void fields(auto&& field) {
    field("job", job);
    field("fingerprint", fingerprint);
    field("command", command);
  }
};

// Refuses unless the job's records show that this checkout would build the same.
void run_import_part(StepRun& step, const ImportPartSpec& spec);

}  // namespace kgen
