#include "generator/report/timeline.h"

#include <fmt/format.h>

#include <limits>
#include <map>
#include <ranges>
#include <set>
#include <tuple>

#include "generator/report/report_json.h"
#include "generator/report/table.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

constexpr FileTime millisecond = 1'000'000;

struct LogEntry {
  TimedStep step;
  FileTime modified = 0;
  std::string command_hash;
};

std::vector<LogEntry> read_log(const std::string& path) {
  const Strings lines = split(try_read_file(path).value_or(""), "\n");
  if (!lines.empty() && !matches_pattern("# ninja log v[567]", lines[0])) {
    throw Failure(fmt::format("'{}' is not a Ninja log of version 5, 6 or 7", path),
                  "build with Ninja 1.10 to 1.13");
  }
  constexpr long long latest = std::numeric_limits<int>::max();
  std::vector<LogEntry> entries;
  for (const std::string& line : lines) {
    const Strings fields = split(line, "\t");
    if (fields.size() != 5) continue;
    const long long start = parse_integer(fields[0]).value_or(-1);
    const long long end = parse_integer(fields[1]).value_or(-1);
    const FileTime modified = parse_integer(fields[2]).value_or(-1);
    // An interrupted Ninja may leave half a line.
    if (start < 0 || end < start || end > latest || modified < 0) continue;
    entries.push_back({{.output = fields[3], .start = start, .end = end}, modified, fields[4]});
  }
  return entries;
}

}  // namespace

// The log marks no builds, and holds each one's steps in the order of their ends. Going backwards,
// an earlier build shows by a later end, a repeated output, or a file older than its step.
std::vector<TimedStep> read_last_build(const std::string& log_path, const std::string& ninja_dir) {
  constexpr FileTime clock_slack = 50 * millisecond;
  const std::vector<LogEntry> entries = read_log(log_path);
  std::vector<TimedStep> steps;
  std::set<std::string_view> outputs;
  const LogEntry* next = nullptr;
  FileTime began_after = 0;
  for (const LogEntry& entry : entries | std::views::reverse) {
    const TimedStep& step = entry.step;
    // kgen's check starts every run of Ninja, also one with nothing to do.
    if (file_name_of(step.output) == "build.ninja") {
      if (steps.empty()) continue;
      break;
    }
    // For an output that came out unchanged, the log holds another file's mtime.
    const bool is_own_date =
        status_of(join_path(ninja_dir, step.output)).value_or(FileStatus()).modified ==
        entry.modified;
    const bool is_older = entry.modified - step.start * millisecond < began_after - clock_slack;
    if ((next != nullptr && step.end > next->step.end) || (is_own_date && is_older)) break;
    if (!outputs.insert(step.output).second) break;
    began_after = std::max<FileTime>(began_after, entry.modified - step.end * millisecond);
    // A step has a line for each output, and its first one names it.
    if (next != nullptr && next->command_hash == entry.command_hash) steps.pop_back();
    steps.push_back(step);
    next = &entry;
  }
  if (steps.empty()) {
    throw Failure(fmt::format("'{}' records no build", log_path), "run ninja first");
  }
  std::ranges::sort(steps, {},
                    [](const TimedStep& step) { return std::tie(step.start, step.output); });
  return steps;
}

std::vector<StepTotal> totals_by(const std::vector<TimedStep>& steps,
                                 std::string TimedStep::* field) {
  std::map<std::string, StepTotal> by_name;
  for (const TimedStep& step : steps) {
    StepTotal& total = by_name[step.*field];
    total.name = (step.*field).empty() ? "none" : step.*field;
    ++total.steps;
    total.milliseconds += step.end - step.start;
  }
  std::vector<StepTotal> totals;
  totals.reserve(by_name.size());
  for (const auto& [name, total] : by_name) totals.push_back(total);
  std::ranges::sort(totals, [](const StepTotal& left, const StepTotal& right) {
    return std::tie(right.milliseconds, left.name) < std::tie(left.milliseconds, right.name);
  });
  return totals;
}

std::string render_totals(const std::vector<TimedStep>& steps, ReportStyle style) {
  if (style == ReportStyle::json) return totals_json(steps);
  const auto render = [&](const char* heading, std::string TimedStep::* field) {
    Table table{.columns = {{heading}, {"Steps", true}, {"Seconds", true}}};
    for (const StepTotal& total : totals_by(steps, field)) {
      table.rows.push_back({total.name, std::to_string(total.steps),
                            fmt::format("{:.3f}", static_cast<double>(total.milliseconds) / 1000)});
    }
    return table_text(table, {style});
  };
  return render("Step", &TimedStep::title) + "\n" + render("Arch", &TimedStep::target_id);
}

}  // namespace kgen
