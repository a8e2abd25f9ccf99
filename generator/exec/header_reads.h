// Finding out which files a clang call read.
#pragma once

#include <string>

#include "generator/exec/step_run.h"
#include "generator/graph/step_spec.h"

namespace kgen {

// How a compile with a precompiled header spells its own folder.
inline constexpr std::string_view own_folder = "/proc/self/cwd/";

// Clang 22 ignores -MD on a device-only HIP compile, and `-Wp,` splits paths at commas.
Strings header_list_flags(const std::string& depfile);

// Notes what the depfile lists. Throws a Failure when there is none.
void note_headers(StepRun& step, const Strings& command, const std::string& depfile);

// Notes the source of a compile, its headers, and what the assembler reads for them.
void note_compile_reads(StepRun& step, const CompileSpec& spec, const std::string& depfile);

}  // namespace kgen
