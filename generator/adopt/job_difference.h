// Has the driver confirm that kgen's reading of a command is that command.
#pragma once

#include "generator/adopt/compiler_answers.h"
#include "rules/tools/clang.h"

namespace kgen {

// Why one clang call with `options`, which are those of a device pass, would not run the jobs that
// `command` runs; "" when it would.
std::string job_difference(const ForeignCommand& command, const CompileOptions& options,
                           const Toolchain& toolchain, CompilerAnswers& answers);

}  // namespace kgen
