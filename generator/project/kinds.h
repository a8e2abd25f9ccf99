// The kinds of target, as kinds.def lists them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace kgen {

enum class Kind : std::uint8_t {
#define KIND(name, ...) name,
#include "generator/project/kinds.def"
#undef KIND
};

// Separated by spaces.
inline constexpr std::string_view kind_choices = std::string_view(
#define KIND(name, ...) " " #name
#include "generator/project/kinds.def"
#undef KIND
                                                     )
                                                     .substr(1);

using KindSet = unsigned;

template <typename... Kinds>
constexpr KindSet kinds_of(Kinds... kinds) {
  return ((1U << static_cast<unsigned>(kinds)) | ...);
}

constexpr bool is_among(Kind kind, KindSet set) { return (kinds_of(kind) & set) != 0; }

struct KindInfo {
  std::string_view name;
  std::string_view output_prefix;
  std::string_view output_suffix;
  unsigned traits = 0;
  KindSet takes = 0;
};

namespace kind_traits {
inline constexpr unsigned compiled = 1U << 0U;
// Its device code is linked into code objects, and those are bundled, and host code holds the
// bundle.
inline constexpr unsigned linked = 1U << 1U;
inline constexpr unsigned bundled = 1U << 2U;
inline constexpr unsigned host = 1U << 3U;
// It always has one output for each architecture.
inline constexpr unsigned per_arch = 1U << 4U;
// Its outputs may be the sources and headers of its dependents.
inline constexpr unsigned generates = 1U << 5U;
// The host's linker makes it, for the loader.
inline constexpr unsigned loaded = 1U << 6U;
// It is the same for all architectures.
inline constexpr unsigned archless = 1U << 7U;

inline constexpr KindSet libraries =
    kinds_of(Kind::host_object, Kind::static_library, Kind::shared_library);

inline constexpr std::array table{
#define KIND(name, ...) KindInfo{#name, __VA_ARGS__},
#include "generator/project/kinds.def"
#undef KIND
};

constexpr KindSet kinds_with(unsigned trait) {
  KindSet set = 0;
  for (unsigned row = 0; row < table.size(); ++row) {
    if ((table.at(row).traits & trait) != 0) set |= 1U << row;
  }
  return set;
}
}  // namespace kind_traits

inline constexpr unsigned kind_count = kind_traits::table.size();

constexpr const KindInfo& info_of(Kind kind) {
  return kind_traits::table.at(static_cast<size_t>(kind));
}
constexpr std::string_view kind_name(Kind kind) { return info_of(kind).name; }

namespace kinds {
inline constexpr KindSet compiled = kind_traits::kinds_with(kind_traits::compiled);
inline constexpr KindSet linked = kind_traits::kinds_with(kind_traits::linked);
inline constexpr KindSet bundled = kind_traits::kinds_with(kind_traits::bundled);
inline constexpr KindSet host = kind_traits::kinds_with(kind_traits::host);
inline constexpr KindSet per_arch = kind_traits::kinds_with(kind_traits::per_arch);
inline constexpr KindSet generating = kind_traits::kinds_with(kind_traits::generates);
inline constexpr KindSet loaded = kind_traits::kinds_with(kind_traits::loaded);
inline constexpr KindSet archless = kind_traits::kinds_with(kind_traits::archless);
inline constexpr KindSet libraries = kind_traits::libraries;
inline constexpr KindSet configure = kinds_of(Kind::configure);
inline constexpr KindSet files = kinds_of(Kind::files);
inline constexpr KindSet embed = kinds_of(Kind::embed);
inline constexpr KindSet command = kinds_of(Kind::command);
inline constexpr KindSet llvm = kinds_of(Kind::llvm_toolchain);
inline constexpr KindSet with_sources = compiled | embed | configure | files;
inline constexpr KindSet any = (1U << kind_count) - 1;
}  // namespace kinds

}  // namespace kgen
