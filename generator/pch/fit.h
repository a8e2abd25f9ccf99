// Whether a precompiled header means what a source's opening does. A scan of the source's text
// proposes that, and the preprocessor confirms it.
#pragma once

#include <optional>

#include "generator/exec/step_run.h"
#include "generator/pch/facts.h"
#include "generator/pch/leading_includes.h"
#include "generator/pch/preprocessed.h"

namespace kgen {

// What is left for the compile itself to confirm: that it comes to all of the toolchain's headers
// through exactly these of the project. Empty when the preprocessor has confirmed the fit already.
struct ExpectedIncludes {
  Strings toolchain;
  Strings project;

  // The flags that make a compile list each `#include` in `file`.
  static Strings listing_flags(const std::string& file);
  bool are_in(const std::string& file, StepRun& step) const;
};

class HeaderFit {
 public:
  explicit HeaderFit(StepRun& step);

  // Nothing when it does not fit.
  std::optional<ExpectedIncludes> of(const PrecompiledFacts& facts);

 private:
  std::optional<ExpectedIncludes> by_include_lines(const PrecompiledFacts& facts, Strings macros);
  bool by_preprocessed_text(const PrecompiledFacts& facts, const Strings& macros);

  StepRun& step_;
  Strings flags_;
  SourceOpening opening_;
  std::optional<Preprocessed> source_;
};

}  // namespace kgen
