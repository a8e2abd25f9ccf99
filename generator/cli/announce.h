// What a run of kgen says about its choices.
#pragma once

#include "generator/cli/session.h"
#include "generator/report/generation.h"

namespace kgen {

// As in "LLVM 19.1.4 in /usr/lib/llvm-19, HIP 5.2 in /usr".
std::string toolchain_text(const Toolchain& toolchain);

BuildChoices choices_of(const Session& session);

// A note for each choice that differs. A run that Ninja started speaks only of the toolchain, since
// the rest then follows from the user's own edit.
void announce_changes(const BuildChoices& before, const BuildChoices& now, bool is_from_ninja);

}  // namespace kgen
