// What `kgen report` writes as JSON, and a saved report read back.
#pragma once

#include <string>

#include "generator/report/build_times.h"
#include "generator/report/report.h"
#include "generator/report/timeline.h"

namespace kgen {

std::string report_json(const Report& report);
// The whole report with its `changes` added, so that it can be the next comparison's earlier one.
std::string comparison_json(const Report& earlier, const Report& report);
// Throws a Failure for a damaged file or a newer format.
Report load_report(const std::string& path);

std::string times_json(const BuildTimes& times);
// In Chrome's trace format, with a track for each job that ran at once.
std::string trace_json(const std::vector<TimedStep>& steps);
std::string totals_json(const std::vector<TimedStep>& steps);

}  // namespace kgen
