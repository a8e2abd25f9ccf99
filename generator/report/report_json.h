// A report as the JSON that users save, and back.
#pragma once

#include <string>

#include "generator/report/report.h"

namespace kgen {

std::string report_json(const Report& report);
// The whole report with its `changes` added, so that it can be the next comparison's earlier one.
std::string comparison_json(const Report& earlier, const Report& report);
// Throws a Failure for a damaged file or a newer format.
Report load_report(const std::string& path);

}  // namespace kgen
