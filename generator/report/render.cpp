#include "generator/report/render.h"

#include <fmt/format.h>

#include "generator/report/report_json.h"
#include "generator/yaml/utf8.h"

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
                row.target_id + (row.is_out_of_date ? "*" : "")};
  for (const FigureColumn& column : figure_columns) {
    cells.push_back(figure_text(before.*column.figure, row.*column.figure));
  }
  cells.push_back(row.kernel);
  return cells;
}

// At most three lines, unless all is to be shown. The end of a name tells instances apart.
std::string wrapped(std::string text, const ReportForm& form) {
  constexpr std::string_view indent = "    ";
  const size_t rest = std::max(form.width, 4 * indent.size()) - indent.size();
  if (!form.shows_all) text = shortened(text, 3 * rest);
  std::string lines;
  for (size_t room = rest + indent.size(); !text.empty(); room = rest) {
    while (room < text.size() && continues_character(text[room])) --room;
    lines.append(lines.empty() ? "" : indent).append(text, 0, room).append("\n");
    text.erase(0, room);
  }
  return lines;
}

// A table that is too wide has each kernel on a line of its own, above its figures.
std::string kernel_table_text(Table table, const ReportForm& form) {
  if (form.style != ReportStyle::table || form.width == 0 || table.width() <= form.width) {
    return table_text(table, {form.style});
  }
  const auto target =
      std::ranges::find(table.columns, "Target", &Table::Column::heading) - table.columns.begin();
  table.columns.erase(table.columns.begin() + target);
  table.columns.pop_back();
  Strings headings;
  for (Strings& cells : table.rows) {
    headings.push_back(printable(cells[static_cast<size_t>(target)] + ": " + cells.back()));
    cells.erase(cells.begin() + target);
    cells.pop_back();
  }
  const Strings lines = split(table.aligned(), "\n");
  std::string text = "  " + lines[0] + "\n";
  for (size_t row = 0; row < headings.size(); ++row) {
    if (row == 0 || headings[row] != headings[row - 1]) text += wrapped(headings[row], form);
    text += "  " + lines[row + 1] + "\n";
  }
  return text;
}

std::string footnote_of(const Report& report) {
  if (std::ranges::none_of(report, &KernelRow::is_out_of_date)) return {};
  return "\n(*) Out of date: 'kgen why' says why, and 'ninja' builds it.\n";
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

std::string table_text(const Table& table, const ReportForm& form) {
  return form.style == ReportStyle::markdown ? table.markdown()
                                             : table.aligned(form.shows_all ? 0 : form.width);
}

std::string render_report(const Report& report, const ReportForm& form) {
  if (form.style == ReportStyle::json) return report_json(report);
  if (report.empty()) return "No kernels.\n";
  Table table{.columns = kernel_columns()};
  for (const KernelRow& row : report) table.rows.push_back(kernel_cells(row, row));
  return kernel_table_text(std::move(table), form) + footnote_of(report);
}

std::string render_comparison(const Report& earlier, const Report& report, const ReportForm& form) {
  if (form.style == ReportStyle::json) return comparison_json(earlier, report);
  const std::vector<KernelChange> changes = compare_reports(earlier, report);
  if (changes.empty()) return summary_of(changes, report);
  Table table{.columns = {{"Change"}}};
  append(table.columns, kernel_columns());
  for (const KernelChange& change : changes) {
    Strings& cells = table.rows.emplace_back(1, std::string(change.kind()));
    append(cells, kernel_cells(change.before.value_or(change.row()), change.row()));
  }
  return kernel_table_text(std::move(table), form) + "\n" + summary_of(changes, report) +
         footnote_of(report);
}

}  // namespace kgen
