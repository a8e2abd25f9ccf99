// Whether a precompiled header means what a source's opening does. A scan of the source's text
// proposes that, and the preprocessor confirms it.
#pragma once

#include <optional>

#include "generator/exec/step_run.h"
#include "generator/pch/answers.h"
#include "generator/pch/outline.h"

namespace kgen {

class HeaderFit {
 public:
  explicit HeaderFit(StepRun& step);

  // The flags that make a compile list each `#include` in `file`.
  static Strings listing_flags(const std::string& file);

  // Whether the compile should try this header.
  bool accepts(const PrecompiledFacts& facts);
  // Whether the compile from the accepted header has shown the rest, in its list of includes.
  bool is_confirmed_by(const std::string& file, const PrecompiledFacts& facts);

 private:
  bool by_include_lines(const PrecompiledFacts& facts, Strings macros);
  bool by_preprocessed_text(const PrecompiledFacts& facts, const HeaderListing& listing,
                            const Strings& macros);
  const Preprocessed& preprocessed_source();
  bool mentions_any(const std::set<std::string>& names, const Strings& listed);

  enum class Proof : std::uint8_t { include_lines, own_text, known_outline };

  StepRun& step_;
  Strings flags_;
  ScanFlags scan_flags_;
  IncludeScanner scanner_;
  std::optional<Preprocessed> source_;
  // Of the accepted header.
  Proof proof_ = Proof::own_text;
  std::optional<Outline> outline_;
  Hash outline_key_ = 0;
};

}  // namespace kgen
