// One LLVM, weighed together with the headers and libraries that it would use.
#pragma once

#include <string>
#include <tuple>

#include "rules/toolchain/compiler.h"
#include "rules/toolchain/layouts.h"

namespace kgen {

struct Candidate {
  LlvmPlace place;
  Compiler compiler;
  Toolchain toolchain;
  // What this compiler does that kgen makes up for, each to follow "it".
  Strings fixes;
  bool tried = false;

  // Greater is better. `put_to_trial` can only lower it.
  using Rank = std::tuple<bool, bool, bool, bool, int, bool, bool, Version>;
  Rank rank() const;
  // Why it ranks below `winner`.
  std::string shortcoming(const Candidate& winner) const;
};

// What can be learned from one short run of clang and from the disk.
Candidate sketch_candidate(ProbeLog& log, const SearchInputs& inputs, const Sdk& sdk,
                           const HipSdk& hip, const LlvmPlace& place);
// The slow part: really compiles, and asks for the chips.
void put_to_trial(Candidate& candidate);

}  // namespace kgen
