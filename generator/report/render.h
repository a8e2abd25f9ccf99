// A report, or its changes since an earlier one, as text to print.
#pragma once

#include <cstdint>
#include <string>

#include "generator/report/build_times.h"
#include "generator/report/report.h"
#include "generator/report/table.h"

namespace kgen {

enum class ReportStyle : std::uint8_t { table, json, markdown };

struct ReportForm {
  ReportStyle style = ReportStyle::table;
  // The columns that a table may take; 0 for any number.
  size_t width = 0;
  // No name and no list is shortened.
  bool shows_all = false;
};

std::string table_text(const Table& table, const ReportForm& form);

std::string render_report(const Report& report, const ReportForm& form);
std::string render_comparison(const Report& earlier, const Report& report, const ReportForm& form);
std::string render_times(const BuildTimes& times, const ReportForm& form);

}  // namespace kgen
