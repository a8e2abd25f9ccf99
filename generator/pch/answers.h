// What the preprocessor says of a precompiled header. Each question is asked when the first compile
// needs it, and its answer lasts until the header is built again.
#pragma once

#include <optional>
#include <set>

#include "generator/exec/step_run.h"
#include "generator/pch/facts.h"
#include "generator/pch/preprocessed.h"

namespace kgen {

// What the preprocessor reads for the headers, and the digest of that.
struct HeaderListing {
  std::set<std::string> files;
  Hash digest = 0;
  // A project header leaves a `#pragma diagnostic push` open, and any later line might pop it.
  bool has_open_push = false;

  void serialize(auto& members) { members(files, digest, has_open_push); }
};

void forget_answers(const PrecompiledFacts& facts);
void save_listing(const PrecompiledFacts& facts, const Preprocessed& text);

// `step` is a compile whose flags are the header's, with more defines and include folders at most.
std::optional<HeaderListing> listing_of(StepRun& step, const PrecompiledFacts& facts);
// Whether the headers neither test, expand nor define any of these names.
bool ignores_macros(StepRun& step, const PrecompiledFacts& facts, Strings names);

// Whether the preprocessor has confirmed the header for an opening with this key.
bool is_known_to_fit(const PrecompiledFacts& facts, Hash opening);
void remember_fit(const PrecompiledFacts& facts, Hash opening);

}  // namespace kgen
