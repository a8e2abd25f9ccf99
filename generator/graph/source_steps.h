// The steps that work on one source alone.
#pragma once

#include <string_view>
#include <vector>

#include "generator/graph/graph.h"

namespace kgen {

struct SourceSteps {
  // As commands spell it, and as progress lines do.
  std::string_view path;
  std::string_view label;
  // Its compiles for every target and architecture, and the steps that make device code or its
  // bundle or host object from those and nothing else. Each comes after those that it reads.
  std::vector<const Step*> steps;
  // The outputs that no other of these steps reads.
  Strings results;
};

// In any form, from IR to a code object.
bool makes_device_code(const Step& step);

std::vector<SourceSteps> steps_by_source(const Graph& graph);

}  // namespace kgen
