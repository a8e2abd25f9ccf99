// Where the time of a clean build goes, by how long each step took when it last did its work.
#pragma once

#include <array>
#include <functional>

#include "generator/build_dir/layout.h"
#include "generator/graph/graph.h"

namespace kgen {

using Milliseconds = long long;

// `compile` is a device pass whose front end and back end are one step. A source has the phases
// before `precompile`.
enum class Phase : std::uint8_t { host, compile, front_end, back_end, link, precompile, other };

struct PhaseName {
  const char* key;
  const char* heading;
};

inline constexpr auto phase_names = std::to_array<PhaseName>({{"host", "Host"},
                                                              {"device", "Device"},
                                                              {"front_end", "Front end"},
                                                              {"back_end", "Back end"},
                                                              {"link", "Link"},
                                                              {"precompile", "Precompile"},
                                                              {"other", "Other"}});

struct PhaseTimes {
  std::array<Milliseconds, phase_names.size()> phases{};
  Milliseconds total = 0;
};

struct SourceTime {
  std::string label;
  PhaseTimes times;
};

struct ChainStep {
  std::string name;
  Milliseconds time = 0;
};

struct Advice {
  Strings sources;
  std::string text;
};

struct BuildTimes {
  // The slowest first.
  std::vector<SourceTime> sources;
  PhaseTimes all;
  // The steps that wait for each other the longest. No number of cores builds faster.
  std::vector<ChainStep> chain;
  Milliseconds chain_time = 0;
  // For the slowest sources.
  std::vector<Advice> advice;
  size_t untimed_steps = 0;
};

// Of the steps that `is_wanted`.
BuildTimes build_times(const Graph& graph, const Layout& layout,
                       const std::function<bool(const Step&)>& is_wanted);

}  // namespace kgen
