// The step that precompiles headers.
#pragma once

#include "generator/exec/step_run.h"

namespace kgen {

// Its input, if it has one, is the header that it starts from.
struct PrecompileSpec {
  static constexpr std::string_view action = "precompile";
  Strings headers;
  // Whether clang includes its HIP wrapper.
  bool has_wrapper = false;
  bool is_optimised = false;

  void fields(auto&& field) {
    field("header", headers);
    field("wrapper", has_wrapper);
    field("optimised", is_optimised);
  }
};

void run_precompile(StepRun& step, const PrecompileSpec& spec);

}  // namespace kgen
