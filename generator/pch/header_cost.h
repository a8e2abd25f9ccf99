// Rough times to parse headers, in milliseconds of one core. They steer only the choice of
// shortcuts.
#pragma once

#include <cstddef>
#include <string>

#include "generator/pch/leading_includes.h"

namespace kgen::header_cost {

// What clang includes in every HIP source.
inline constexpr int wrapper = 330;
// Starting one more compiler, and loading one more file into every compile after it.
inline constexpr int step = 55;

// Of a template library, at the least.
inline constexpr int library = 500;
inline constexpr double most = 100'000;

// A header of the language, the system or HIP, spelled `<name>`, with all that it includes.
int of_runtime_header(const std::string& header);
// Any other, by itself.
double of_text(size_t statements);
// Of instantiating and generating the code of a source with its project headers.
int of_code(const TextSize& size);
// Of proving a precompiled header whose headers take `cost` to parse.
int of_witness(int cost, bool has_project_header);
// Of precompiling headers of this cost, less what that saves in edits of a pass's `sources`.
double of_precompiling(int cost, int sources, int overhead);
// Whether generating code may take longer than starting a second compiler for it.
bool is_worth_splitting(const TextSize& size);

}  // namespace kgen::header_cost
