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

// A header of a template library.
inline constexpr int library = 1000;

// `header` is spelled `<name>`.
int of_system_header(const std::string& header);
int of_project_text(size_t bytes);
// Of instantiating and generating the code of a source with its project headers.
int of_code(const TextSize& size);
// Of proving a precompiled header whose headers take `cost` to parse.
int of_witness(int cost, bool has_library, bool has_project_header);
// Whether to precompile headers of this cost for `uses` of a pass's `sources`.
bool pays(int cost, int uses, int sources, int overhead);
// Whether generating code may take longer than starting a second compiler for it.
bool is_worth_splitting(const TextSize& size);

}  // namespace kgen::header_cost
