#include "generator/report/render.h"

#include <fmt/format.h>

#include "generator/report/report_json.h"
#include "generator/report/table.h"

namespace kgen {
namespace {

std::string figure_text(const Figure& figure) { return figure ? std::to_string(*figure) : "?"; }

std::string figure_text(const Figure& before, const Figure& after) {
  if (before == after) return figure_text(after);
  if (before && after) return fmt::format("{} ({:+})", *after, *after - *before);
  return fmt::format("{} (was {})", figure_text(after), figure_text(before));
}

// The kernel comes last because a template's name may be longer than a line.
std::vector<Table::Column> kernel_columns() {
  std::vector<Table::Column> columns{{"Target"}, {"Arch"}};
  for (const FigureColumn& column : figure_columns) {
    columns.push_back({.heading = column.heading, .align_right = true});
  }
  columns.push_back({"Kernel"});
  return columns;
}

Strings kernel_cells(const KernelRow& before, const KernelRow& row) {
  Strings cells{row.file.empty() ? row.target : fmt::format("{} ({})", row.target, row.file),
                row.target_id};
  for (const FigureColumn& column : figure_columns) {
    cells.push_back(figure_text(before.*column.figure, row.*column.figure));
  }
  cells.push_back(row.kernel);
  return cells;
}

std::string table_text(const Table& table, ReportStyle style) {
  return style == ReportStyle::markdown ? table.markdown() : table.aligned();
}

std::string summary_of(const std::vector<KernelChange>& changes, const Report& report) {
  const auto count = [&](std::string_view kind) {
    return std::ranges::count(changes, kind, &KernelChange::kind);
  };
  return fmt::format("{} changed, {} new, {} removed, {} unchanged\n", count("changed"),
                     count("new"), count("removed"),
                     std::ssize(report) - count("changed") - count("new"));
}

}  // namespace

std::string render_report(const Report& report, ReportStyle style) {
  if (style == ReportStyle::json) return report_json(report);
  if (report.empty()) return "No kernels.\n";
  Table table{.columns = kernel_columns()};
  for (const KernelRow& row : report) table.rows.push_back(kernel_cells(row, row));
  return table_text(table, style);
}

std::string render_comparison(const Report& earlier, const Report& report, ReportStyle style) {
  if (style == ReportStyle::json) return comparison_json(earlier, report);
  const std::vector<KernelChange> changes = compare_reports(earlier, report);
  if (changes.empty()) return summary_of(changes, report);
  Table table{.columns = {{"Change"}}};
  append(table.columns, kernel_columns());
  for (const KernelChange& change : changes) {
    Strings& cells = table.rows.emplace_back(1, std::string(change.kind()));
    append(cells, kernel_cells(change.before.value_or(change.row()), change.row()));
  }
  return table_text(table, style) + "\n" + summary_of(changes, report);
}

}  // namespace kgen
