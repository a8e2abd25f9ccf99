// The directives that a source passes on its way to the last header of a precompiled one. A scan of
// the text finds them, and the compile's own list of includes confirms them.
#pragma once

#include <set>

#include "generator/exec/step_run.h"
#include "generator/pch/facts.h"
#include "generator/pch/leading_includes.h"

namespace kgen {

struct Outline {
  struct Directive {
    // A whole `#define` line, or a header as `IncludeScanner` spells it.
    std::string text;
    // Of an `#include`.
    std::string operand;
    size_t depth = 0;
    // A project header that is not precompiled. Its own leading directives follow.
    bool leads_on = false;
  };

  std::vector<Directive> directives;
  // What the preprocessor read for the precompiled header; empty if that is only the toolchain's.
  std::set<std::string> precompiled_files;

  // Nothing if code or an unknown condition comes before the last of the headers.
  static std::optional<Outline> of(const std::string& source, const PrecompiledFacts& facts,
                                   std::set<std::string> precompiled_files, IncludeScanner& scanner,
                                   const ScanFlags& flags);

  // Equal for two sources that the preprocessor treats alike so far, given equal flags.
  Hash meaning() const;
  // `listed` holds every file that the compile included or skipped, in order.
  bool is_confirmed_by(const Strings& listed, StepRun& step) const;
};

}  // namespace kgen
