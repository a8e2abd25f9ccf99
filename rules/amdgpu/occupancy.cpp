#include "rules/amdgpu/occupancy.h"

#include "rules/base/text.h"

namespace kgen {
namespace {

constexpr long long kibibyte = 1024;

struct Resources {
  std::vector<std::string_view> chips;
  long long wave_slots;
  // For waves of 64 lanes; waves of 32 get twice of both.
  long long vgprs;
  long long vgpr_block;
  // Of one compute unit.
  long long lds = 64 * kibibyte;
  // A workgroup's LDS is rounded up to a multiple of this.
  long long lds_granule = 512;
  // Compute units come in pairs with two SIMDs each.
  bool paired = false;
  // Before gfx10, the waves of a SIMD draw their SGPRs from one file.
  bool shares_sgprs = false;
};

const Resources* resources_of(std::string_view chip) {
  static const std::vector<Resources> table{
      {.chips = {"gfx900", "gfx902", "gfx904", "gfx906", "gfx908", "gfx909", "gfx90c",
                 "gfx9-generic"},
       .wave_slots = 10,
       .vgprs = 256,
       .vgpr_block = 4,
       .shares_sgprs = true},
      {.chips = {"gfx90a", "gfx940", "gfx941", "gfx942", "gfx9-4-generic"},
       .wave_slots = 8,
       .vgprs = 512,
       .vgpr_block = 8,
       .shares_sgprs = true},
      {.chips = {"gfx950"},
       .wave_slots = 8,
       .vgprs = 512,
       .vgpr_block = 8,
       .lds = 160 * kibibyte,
       .lds_granule = 1280,
       .shares_sgprs = true},
      {.chips = {"gfx1010", "gfx1011", "gfx1012", "gfx1013", "gfx10-1-generic"},
       .wave_slots = 20,
       .vgprs = 512,
       .vgpr_block = 4,
       .paired = true},
      {.chips = {"gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035", "gfx1036",
                 "gfx10-3-generic", "gfx1102", "gfx1103", "gfx1150", "gfx1152", "gfx1153",
                 "gfx1154", "gfx11-generic", "gfx1170", "gfx1171", "gfx1172", "gfx11-7-generic"},
       .wave_slots = 16,
       .vgprs = 512,
       .vgpr_block = 8,
       .paired = true},
      {.chips = {"gfx1100", "gfx1101", "gfx1151", "gfx1200", "gfx1201", "gfx12-generic", "gfx1310",
                 "gfx13-generic"},
       .wave_slots = 16,
       .vgprs = 768,
       .vgpr_block = 12,
       .paired = true},
      {.chips = {"gfx1250", "gfx1251", "gfx12-5-generic"},
       .wave_slots = 16,
       .vgprs = 512,
       .vgpr_block = 8,
       .lds = 320 * kibibyte,
       .lds_granule = 2048}};
  for (const Resources& resources : table) {
    if (has(resources.chips, chip)) return &resources;
  }
  return nullptr;
}

long long divide_up(long long amount, long long unit) { return (amount + unit - 1) / unit; }

long long waves_by_vgprs(const Kernel& kernel, const Resources& chip) {
  const long long block = chip.vgpr_block * 64 / kernel.wavefront_size;
  return chip.vgprs / chip.vgpr_block / divide_up(std::max(kernel.vgprs, 1LL), block);
}

long long waves_by_sgprs(const Kernel& kernel, const Resources& chip) {
  constexpr long long sgprs_of_simd = 800;
  return chip.shares_sgprs ? sgprs_of_simd / std::max(kernel.sgprs, 1LL) : chip.wave_slots;
}

// Workgroups are placed whole; each takes its LDS and, with more than one wave, a barrier.
long long waves_by_workgroups(const Kernel& kernel, const Resources& chip) {
  constexpr long long barriers_of_unit = 16;
  const long long units = chip.paired && !kernel.cu_mode ? 2 : 1;
  const long long simds = units * (chip.paired ? 2 : 4);
  const long long waves = divide_up(kernel.max_workgroup_size, kernel.wavefront_size);
  long long groups = chip.wave_slots * simds / waves;
  if (waves > 1) groups = std::min(groups, units * barriers_of_unit);
  const long long lds = divide_up(kernel.lds, chip.lds_granule) * chip.lds_granule;
  if (lds > 0) groups = std::min(groups, units * chip.lds / lds);
  return divide_up(groups * waves, simds);
}

}  // namespace

std::optional<long long> occupancy_of(const Kernel& kernel, std::string_view chip) {
  const Resources* resources = resources_of(chip);
  const bool known_waves = kernel.wavefront_size == 32 || kernel.wavefront_size == 64;
  if (resources == nullptr || !known_waves || kernel.max_workgroup_size < 1) return std::nullopt;
  return std::min({waves_by_vgprs(kernel, *resources), waves_by_sgprs(kernel, *resources),
                   waves_by_workgroups(kernel, *resources)});
}

}  // namespace kgen
