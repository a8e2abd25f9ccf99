#include "generator/report/report_json.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "rules/base/failure.h"
#include "rules/base/files.h"

namespace kgen {
namespace {

using Json = nlohmann::ordered_json;

constexpr int report_format = 1;

Json names_json(const KernelRow& row) {
  Json entry{{"target", row.target},
             {"target_id", row.target_id},
             {"kernel", row.kernel},
             {"symbol", row.symbol}};
  if (!row.file.empty()) entry["file"] = row.file;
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

std::string text_of(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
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

std::string report_json(const Report& report) { return text_of(document_of(report)); }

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
  return text_of(document);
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

}  // namespace kgen
