#include "generator/report/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "generator/report/llvm_programs.h"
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

// "k" for the `k-HASH.hsaco` that kgen links for one source of a host target.
std::string without_hash(const std::string& file) {
  constexpr size_t digits = 16;
  const size_t dash = file.rfind('-');
  const bool is_hashed = dash != std::string::npos && file.ends_with(".hsaco") &&
                         file.find_first_not_of("0123456789abcdef", dash + 1) == dash + 1 + digits;
  return is_hashed ? file.substr(0, dash) : file;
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

void name_kernels(Report& report, const Toolchain& toolchain) {
  Strings symbols;
  for (const KernelRow& row : report) symbols.push_back(row.symbol);
  const Strings names = demangle_all(toolchain, std::move(symbols));
  for (size_t index = 0; index < report.size(); ++index) report[index].kernel = names[index];

  // The hash changes with every flag, so it stays only where nothing else tells two rows apart.
  const auto key = [](const KernelRow& row) {
    return Strings{row.target, without_hash(row.file), row.symbol, row.target_id};
  };
  std::map<Strings, int> rows;
  for (const KernelRow& row : report) ++rows[key(row)];
  for (KernelRow& row : report) {
    if (rows.at(key(row)) == 1) row.file = without_hash(row.file);
  }
}

Report build_report(const std::vector<ReportInput>& inputs, const Toolchain& toolchain) {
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
                        .symbol = kernel.name,
                        .vgprs = kernel.vgprs,
                        .sgprs = kernel.sgprs,
                        .lds = kernel.lds,
                        .scratch = kernel.scratch,
                        .spills = kernel.spills,
                        .code_size = kernel.code_size,
                        .occupancy = occupancy_of(kernel, chip),
                        .is_out_of_date = input.is_out_of_date});
    }
  }
  name_kernels(report, toolchain);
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
