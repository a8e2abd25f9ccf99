// When each step of the last build ran, from Ninja's log.
#pragma once

#include <string>
#include <vector>

#include "generator/report/render.h"

namespace kgen {

struct TimedStep {
  std::string output;
  // Milliseconds since the build began.
  long long start = 0;
  long long end = 0;
  // These stay as they are for a step that is not kgen's.
  std::string title = "other";
  std::string target_id;
  std::string target;
  std::string name;
};

// In the order of their starts. The log's paths are from `ninja_dir`.
std::vector<TimedStep> read_last_build(const std::string& log_path, const std::string& ninja_dir);

struct StepTotal {
  std::string name;
  int steps = 0;
  long long milliseconds = 0;
};

// The longest first.
std::vector<StepTotal> totals_by(const std::vector<TimedStep>& steps,
                                 std::string TimedStep::* field);
// By step and by architecture.
std::string render_totals(const std::vector<TimedStep>& steps, ReportStyle style);

}  // namespace kgen
