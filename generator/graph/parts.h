// Parts: the finished device code of one architecture, which CI jobs build and --join takes.
#pragma once

#include <string_view>
#include <vector>

#include "generator/graph/graph.h"

namespace kgen {

// Ninja goals for the parts that follow --arch, and for those of targets with their own `archs`.
inline constexpr std::string_view parts_alias = "kgen-parts";
inline constexpr std::string_view fixed_parts_alias = "kgen-fixed-parts";

// Its path differs between build folders, but the other fields name it in any of them.
struct Part {
  // The first that is or holds it.
  const Artifact* artifact = nullptr;
  const Arch* arch = nullptr;
  // Among the artifact's code objects for that architecture.
  size_t number = 0;
  std::string_view path;
};

std::vector<Part> parts_of(const Graph& graph);

}  // namespace kgen
