// The commands, each in a file of its name. They throw Reported or a Failure.
#pragma once

#include "generator/cli/options.h"

namespace kgen {

void command_generate(const Options& options);
void command_check(const Options& options);
void command_install(const Options& options);
void command_matrix(const Options& options);

// Parses the arguments, runs the command and returns the exit status.
int run_command_line(int argc, const char* const* argv);

}  // namespace kgen
