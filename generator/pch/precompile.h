// The step that precompiles headers.
#pragma once

#include "generator/exec/step_run.h"

namespace kgen {

// Its input, if it has one, is the header above it, whose headers come before these.
struct PrecompileSpec {
  static constexpr std::string_view action = "precompile";
  Strings headers;
  // Whether clang includes its HIP wrapper.
  bool has_wrapper = false;
  bool is_optimised = false;
  // If only one source uses it: that one. The header then pays only once the source is edited.
  std::string sole_source;

  void fields(auto&& field) {
    field("header", headers);
    field("wrapper", has_wrapper);
    field("optimised", is_optimised);
    field("waits-for", sole_source);
  }
};

void run_precompile(StepRun& step, const PrecompileSpec& spec);

}  // namespace kgen
