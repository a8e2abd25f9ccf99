// An AMDGPU target ID: a chip and the features that it fixes, as in `gfx90a:sramecc+:xnack-`.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace kgen {

inline constexpr std::string_view device_triple = "amdgcn-amd-amdhsa";

// Stands in the place of a chip: the runtime compiles it for the GPU that it finds.
inline constexpr std::string_view spirv_chip = "amdgcnspirv";

struct TargetId {
  std::string chip;
  // A feature that is absent may be on or off.
  std::map<std::string, bool> features;

  // Accepts any letter case and feature order. Throws a Failure for bad syntax; whether the chip
  // exists is the toolchain's to say.
  static TargetId parse(std::string_view text);

  // `gfx90a:xnack-`
  std::string text() const;
  // `gfx90a-xnack-`, for file names.
  std::string file_name() const;
  bool is_spirv() const { return chip == spirv_chip; }
  bool is_generic() const { return chip.ends_with("-generic"); }
  // Whether code built for this ID runs wherever code built for `other` does.
  bool serves(const TargetId& other) const;
  // Whether one bundle cannot hold both: the same chip, with a feature that only one of them fixes.
  bool conflicts_with(const TargetId& other) const;

  bool operator==(const TargetId&) const = default;
};

}  // namespace kgen
