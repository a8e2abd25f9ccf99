// A report, or its changes since an earlier one, as text to print.
#pragma once

#include <cstdint>
#include <string>

#include "generator/report/report.h"

namespace kgen {

enum class ReportStyle : std::uint8_t { table, json, markdown };

std::string render_report(const Report& report, ReportStyle style);
std::string render_comparison(const Report& earlier, const Report& report, ReportStyle style);

}  // namespace kgen
