// The largest project that kgen takes. Past any of these it refuses at once.
#pragma once

#include <cstddef>

namespace kgen::bounds {

inline constexpr size_t files = 1'000;
inline constexpr size_t import_depth = 32;
inline constexpr size_t family_depth = 16;
inline constexpr size_t archs = 256;
inline constexpr size_t matrix_size = 20'000;
// Over all axes of one matrix.
inline constexpr size_t matrix_values = 2'000;
inline constexpr size_t targets = 50'000;
inline constexpr size_t dependency_depth = 500;
// In one list, other than `sources` and `deps`.
inline constexpr size_t list_items = 10'000;
// In one map, other than `targets`.
inline constexpr size_t map_entries = 1'000;
inline constexpr size_t value_bytes = 100'000;
// Of a target, option, axis, family or the like.
inline constexpr size_t name_bytes = 250;
// Of all files and their values, once read.
inline constexpr size_t read_bytes = size_t{96} << 20U;
// Of all values, once matrices, architectures, defaults and variables have multiplied them.
inline constexpr size_t expanded_bytes = size_t{384} << 20U;
inline constexpr int partitions = 256;
inline constexpr size_t compiles = 400'000;

}  // namespace kgen::bounds
