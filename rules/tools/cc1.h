// The steps that run the plain call's own `clang -cc1`, on another input.
#pragma once

#include "rules/tools/plain_call.h"
#include "rules/tools/recipe.h"

namespace kgen {

// Finishes what Emit::front_end began.
Recipe back_end(const PlainCall& call, bool hides_warnings);
// Turns linked, optimised bitcode into an object. Side files are named `side_stem`, then a suffix.
Recipe generate_code(const PlainCall& call, const std::string& side_stem);
// The middle end alone, for toolchains that lack opt too.
Recipe optimise_bitcode(const PlainCall& call, const std::string& side_stem);
// For kgen's own sources, which must have the target and the hardening of the host's code.
Recipe compile_for_host(const PlainCall& call, const std::string& language);
Recipe translate_to_spirv(const PlainCall& call);

}  // namespace kgen
