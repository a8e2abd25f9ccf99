// The figures of every kernel of a build, and how they differ between two builds.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/toolchain/toolchain.h"

namespace kgen {

struct ReportInput {
  std::string target;
  std::string target_id;
  // Of a code object.
  std::string path;
  bool is_out_of_date = false;
};

// Nothing when it is unknown.
using Figure = std::optional<long long>;

struct KernelRow {
  std::string target;
  // Only for a target with several code objects for one architecture.
  std::string file;
  std::string target_id;
  // Demangled, and as the code object has it.
  std::string kernel;
  std::string symbol;
  Figure vgprs, sgprs, lds, scratch, spills, code_size, occupancy;
  // The next build may change its code object.
  bool is_out_of_date = false;

  bool operator==(const KernelRow&) const = default;
};

struct FigureColumn {
  const char* key;
  const char* heading;
  Figure KernelRow::* figure;
};

inline constexpr std::array figure_columns{
    FigureColumn{"vgprs", "VGPRs", &KernelRow::vgprs},
    FigureColumn{"sgprs", "SGPRs", &KernelRow::sgprs},
    FigureColumn{"lds", "LDS", &KernelRow::lds},
    FigureColumn{"scratch", "Scratch", &KernelRow::scratch},
    FigureColumn{"spills", "Spills", &KernelRow::spills},
    FigureColumn{"code_size", "Code", &KernelRow::code_size},
    FigureColumn{"occupancy", "Occupancy", &KernelRow::occupancy}};

using Report = std::vector<KernelRow>;

// Sets each `kernel` from its symbol, and shortens each `file` that kgen named after a hash.
void name_kernels(Report& report, const Toolchain& toolchain);

// Sorted by target, kernel and architecture. A Failure names the file that cannot be read.
// The toolchain is for demangling, and may be an empty one.
Report build_report(const std::vector<ReportInput>& inputs, const Toolchain& toolchain = {});

struct KernelChange {
  // A new kernel has no `before`, and a removed one no `after`.
  std::optional<KernelRow> before;
  std::optional<KernelRow> after;

  const KernelRow& row() const { return after ? *after : *before; }
  // "changed", "new" or "removed".
  std::string_view kind() const { return !before ? "new" : after ? "changed" : "removed"; }
};

// In a report's order, without the kernels that are the same in both.
std::vector<KernelChange> compare_reports(const Report& earlier, const Report& report);

}  // namespace kgen
