#include "generator/report/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "rules/amdgpu/code_object.h"
#include "rules/amdgpu/occupancy.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/text.h"

namespace kgen {
namespace {

CodeObject load_code_object(const std::string& path) {
  const std::string bytes = read_file(path);
  try {
    return read_code_object(bytes);
  } catch (const Failure& failure) {
    throw Failure(fmt::format("{}: {}", path, failure.what()), failure.hint);
  }
}

// What follows the folder that all of `paths` share, so that no build folder shows; "" for one
// path.
std::string distinct_name_of(const std::string& path, const Strings& paths) {
  if (paths.size() == 1) return {};
  auto shared = path.end();
  for (const std::string& other : paths) {
    shared = std::mismatch(path.begin(), shared, other.begin(), other.end()).first;
  }
  return {std::find(std::reverse_iterator(shared), path.rend(), '/').base(), path.end()};
}

auto order_of(const KernelRow& row) {
  return std::tie(row.target, row.file, row.kernel, row.target_id);
}

// By symbol, since demanglers differ between the machines that make reports.
auto identity_of(const KernelRow& row) {
  return std::tie(row.target, row.file, row.symbol, row.target_id);
}

bool same_figures(const KernelRow& left, const KernelRow& right) {
  return std::ranges::all_of(figure_columns, [&](const FigureColumn& column) {
    return left.*column.figure == right.*column.figure;
  });
}

}  // namespace

Report build_report(const std::vector<ReportInput>& inputs) {
  std::map<std::pair<std::string, std::string>, Strings> siblings;
  for (const ReportInput& input : inputs) {
    siblings[{input.target, input.target_id}].push_back(input.path);
  }

  Report report;
  for (const ReportInput& input : inputs) {
    const std::string file =
        distinct_name_of(input.path, siblings.at({input.target, input.target_id}));
    const std::string chip = TargetId::parse(input.target_id).chip;
    for (const Kernel& kernel : load_code_object(input.path).kernels) {
      report.push_back({.target = input.target,
                        .file = file,
                        .target_id = input.target_id,
                        .kernel = demangle(kernel.name),
                        .symbol = kernel.name,
                        .vgprs = kernel.vgprs,
                        .sgprs = kernel.sgprs,
                        .lds = kernel.lds,
                        .scratch = kernel.scratch,
                        .spills = kernel.spills,
                        .code_size = kernel.code_size,
                        .occupancy = occupancy_of(kernel, chip)});
    }
  }
  std::ranges::sort(report, {}, order_of);
  return report;
}

std::vector<KernelChange> compare_reports(const Report& earlier, const Report& report) {
  std::map<decltype(identity_of(earlier[0])), const KernelRow*> unmatched;
  for (const KernelRow& row : earlier) unmatched.emplace(identity_of(row), &row);

  std::vector<KernelChange> changes;
  for (const KernelRow& row : report) {
    const auto match = unmatched.find(identity_of(row));
    if (match == unmatched.end()) {
      changes.push_back({.after = row});
      continue;
    }
    if (!same_figures(*match->second, row)) changes.push_back({*match->second, row});
    unmatched.erase(match);
  }
  for (const auto& [identity, row] : unmatched) changes.push_back({.before = *row});
  std::ranges::sort(changes, {}, [](const KernelChange& change) { return order_of(change.row()); });
  return changes;
}

}  // namespace kgen
