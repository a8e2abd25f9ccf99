#include "rules/amdgpu/generic_targets.h"

#include "rules/base/text.h"

namespace kgen {

// Follows the table "AMDGPU Generic Processors" in the AMDGPUUsage of LLVM 23.
const std::vector<GenericTarget>& generic_targets() {
  static const std::vector<GenericTarget> table{
      {"gfx9-generic", {"gfx900", "gfx902", "gfx904", "gfx906", "gfx909", "gfx90c"}},
      {"gfx9-4-generic", {"gfx940", "gfx941", "gfx942", "gfx950"}},
      {"gfx10-1-generic", {"gfx1010", "gfx1011", "gfx1012", "gfx1013"}},
      {"gfx10-3-generic",
       {"gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035", "gfx1036"}},
      {"gfx11-generic",
       {"gfx1100", "gfx1101", "gfx1102", "gfx1103", "gfx1150", "gfx1151", "gfx1152", "gfx1153",
        "gfx1154"}},
      {"gfx11-7-generic", {"gfx1170", "gfx1171", "gfx1172"}},
      {"gfx12-generic", {"gfx1200", "gfx1201"}},
      {"gfx12-5-generic", {"gfx1250", "gfx1251"}},
      {"gfx13-generic", {"gfx1310"}}};
  return table;
}

bool is_known_generic_target(std::string_view name) {
  return std::ranges::count(generic_targets(), name, &GenericTarget::name) != 0;
}

std::string_view generic_target_of(std::string_view chip) {
  for (const GenericTarget& generic : generic_targets()) {
    if (has(generic.chips, chip)) return generic.name;
  }
  return {};
}

}  // namespace kgen
