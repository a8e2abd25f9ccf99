#include "generator/report/report_json.h"

#include <fmt/format.h>

#include "generator/report/json.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"

namespace kgen {
namespace {

constexpr int report_format = 1;

Json names_json(const KernelRow& row) {
  Json entry{{"target", row.target},
             {"target_id", row.target_id},
             {"kernel", row.kernel},
             {"symbol", row.symbol}};
  if (!row.file.empty()) entry["file"] = row.file;
  if (row.is_out_of_date) entry["out_of_date"] = true;
  return entry;
}

Json figures_json(const KernelRow& row) {
  Json entry;
  for (const FigureColumn& column : figure_columns) {
    const Figure& figure = row.*column.figure;
    entry[column.key] = figure ? Json(*figure) : Json();
  }
  return entry;
}

Json document_of(const Report& report) {
  Json kernels = Json::array();
  for (const KernelRow& row : report) {
    kernels.emplace_back(names_json(row)).update(figures_json(row));
  }
  return {{"format", report_format}, {"kernels", std::move(kernels)}};
}

Json phases_json(const PhaseTimes& times) {
  Json phases;
  for (size_t phase = 0; phase < phase_names.size(); ++phase) {
    phases[phase_names.at(phase).key] = times.phases.at(phase);
  }
  return {{"milliseconds", times.total}, {"phases", std::move(phases)}};
}

Json totals_of(const std::vector<TimedStep>& steps) {
  const auto list = [&](std::string TimedStep::* field) {
    Json totals = Json::object();
    for (const StepTotal& total : totals_by(steps, field)) {
      totals[total.name] = {{"steps", total.steps}, {"milliseconds", total.milliseconds}};
    }
    return totals;
  };
  return {{"by_step", list(&TimedStep::title)}, {"by_arch", list(&TimedStep::target_id)}};
}

[[noreturn]] void damaged(const std::string& path, std::string_view reason) {
  throw Failure(fmt::format("'{}' is not a kgen report: {}", path, reason),
                "save one with `kgen report --json`");
}

KernelRow row_from(const Json& entry, const std::string& path) {
  KernelRow row{.target = entry.at("target").get<std::string>(),
                .file = entry.value("file", ""),
                .target_id = entry.at("target_id").get<std::string>(),
                .kernel = entry.at("kernel").get<std::string>(),
                .symbol = entry.at("symbol").get<std::string>()};
  for (const FigureColumn& column : figure_columns) {
    const Json& figure = entry.at(column.key);
    if (figure.is_null()) continue;
    if (!figure.is_number_unsigned() || figure.get<long long>() < 0) {
      damaged(path, fmt::format("'{}' of kernel '{}' is not a count", column.key, row.kernel));
    }
    row.*column.figure = figure.get<long long>();
  }
  return row;
}

Report report_from(const Json& document, const std::string& path) {
  const Json& format = document.at("format");
  if (!format.is_number_unsigned() || format == 0) damaged(path, "'format' is not a version");
  if (format != report_format) {
    throw Failure(fmt::format("'{}' is a report of format {}, and this kgen reads format {}", path,
                              format.dump(), report_format),
                  "update kgen, or save the report again with this one");
  }
  const Json& kernels = document.at("kernels");
  if (!kernels.is_array()) damaged(path, "'kernels' is not a list");
  Report report;
  for (const Json& entry : kernels) report.push_back(row_from(entry, path));
  return report;
}

}  // namespace

std::string report_json(const Report& report) { return json_document(document_of(report)); }

std::string comparison_json(const Report& earlier, const Report& report) {
  Json changes = Json::array();
  for (const KernelChange& change : compare_reports(earlier, report)) {
    Json& entry = changes.emplace_back(names_json(change.row()));
    entry["change"] = change.kind();
    entry["before"] = change.before ? figures_json(*change.before) : Json();
    entry["after"] = change.after ? figures_json(*change.after) : Json();
  }
  Json document = document_of(report);
  document["changes"] = std::move(changes);
  return json_document(document);
}

Report load_report(const std::string& path) {
  try {
    return report_from(Json::parse(read_file(path)), path);
  } catch (const Json::exception& error) {
    // The library's messages open with a code in brackets.
    const std::string_view message = error.what();
    damaged(path, message.substr(message.find(' ') + 1));
  }
}

std::string times_json(const BuildTimes& times) {
  Json document{{"format", 1}};
  document.update(phases_json(times.all));
  for (const char* list : {"sources", "chain", "advice"}) document[list] = Json::array();
  for (const SourceTime& source : times.sources) {
    document["sources"]
        .emplace_back(Json{{"source", source.label}})
        .update(phases_json(source.times));
  }
  for (const ChainStep& step : times.chain) {
    document["chain"].push_back({{"step", step.name}, {"milliseconds", step.time}});
  }
  for (const Advice& advice : times.advice) {
    document["advice"].push_back({{"sources", advice.sources}, {"text", advice.text}});
  }
  return json_document(document);
}

std::string trace_json(const std::vector<TimedStep>& steps) {
  std::vector<long long> track_ends;
  Json events = Json::array();
  for (const TimedStep& step : steps) {
    auto track = std::ranges::find_if(track_ends, [&](long long end) { return end <= step.start; });
    if (track == track_ends.end()) track = track_ends.emplace(track);
    *track = step.end;
    events.push_back({{"name", step.name.empty() ? step.output : step.name},
                      {"cat", step.title},
                      {"ph", "X"},
                      {"ts", step.start * 1000},
                      {"dur", (step.end - step.start) * 1000},
                      {"pid", 1},
                      {"tid", track - track_ends.begin() + 1},
                      {"args",
                       {{"target", text_or_null(step.target)},
                        {"target_id", text_or_null(step.target_id)},
                        {"output", step.output}}}});
  }
  return json_document({{"traceEvents", std::move(events)},
                        {"displayTimeUnit", "ms"},
                        {"totals", totals_of(steps)}});
}

std::string totals_json(const std::vector<TimedStep>& steps) {
  return json_document({{"totals", totals_of(steps)}});
}

}  // namespace kgen
