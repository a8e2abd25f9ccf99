// The tables of `kgen report --slowest`.
#include <fmt/format.h>

#include "generator/report/render.h"
#include "generator/report/report_json.h"
#include "generator/report/table.h"
#include "generator/report/wording.h"

namespace kgen {
namespace {

std::string seconds(Milliseconds time) {
  return fmt::format("{:.2f}", static_cast<double>(time) / 1000);
}

Table source_table(const BuildTimes& times, size_t most) {
  std::vector<size_t> phases;
  Table table{.columns = {{"Seconds", true}}};
  for (size_t phase = 0; phase < static_cast<size_t>(Phase::precompile); ++phase) {
    const auto has_phase = [&](const SourceTime& source) {
      return source.times.phases.at(phase) > 0;
    };
    if (std::ranges::none_of(times.sources, has_phase)) continue;
    phases.push_back(phase);
    table.columns.push_back({phase_names.at(phase).heading, true});
  }
  table.columns.push_back({"Source"});
  for (const SourceTime& source : times.sources) {
    if (table.rows.size() == most) break;
    Strings& cells = table.rows.emplace_back(1, seconds(source.times.total));
    for (const size_t phase : phases) {
      const Milliseconds time = source.times.phases.at(phase);
      cells.push_back(time > 0 ? seconds(time) : "-");
    }
    cells.push_back(source.label);
  }
  return table;
}

Table phase_table(const PhaseTimes& times) {
  Table table{.columns = {{"Seconds", true}, {"Share", true}, {"Phase"}}};
  for (size_t phase = 0; phase < phase_names.size(); ++phase) {
    const Milliseconds time = times.phases.at(phase);
    if (time == 0) continue;
    table.rows.push_back({seconds(time),
                          fmt::format("{}%", (time * 100 + times.total / 2) / times.total),
                          phase_names.at(phase).heading});
  }
  table.rows.push_back({seconds(times.total), "100%", "All steps"});
  return table;
}

}  // namespace

std::string render_times(const BuildTimes& times, const ReportForm& form) {
  if (form.style == ReportStyle::json) return times_json(times);
  const size_t most = form.shows_all ? times.sources.size() : 20;
  std::string text = table_text(source_table(times, most), form);
  if (times.sources.size() > most) {
    text += fmt::format("\n--all lists {}.\n", counted(times.sources.size() - most, "more source"));
  }
  Table chain{.columns = {{"Seconds", true}, {"Step"}}};
  for (const ChainStep& step : times.chain) chain.rows.push_back({seconds(step.time), step.name});
  text += fmt::format("\n{}\nThe longest chain takes {} s, however many cores there are:\n\n{}",
                      table_text(phase_table(times.all), form), seconds(times.chain_time),
                      table_text(chain, form));
  if (times.advice.empty()) return text;
  text += "\nWhat would help:\n\n";
  for (const Advice& advice : times.advice) {
    const std::string line = first_few(advice.sources, 4) + ": " + advice.text;
    text +=
        "- " + (form.style == ReportStyle::markdown ? markdown_text(line) : printable(line)) + "\n";
  }
  return text;
}

}  // namespace kgen
