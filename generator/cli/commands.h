// The commands, each in a file of its name. They throw Reported or a Failure.
#pragma once

#include "generator/cli/options.h"

namespace kgen {

void command_generate(const Options& options);
void command_check(const Options& options);
void command_install(const Options& options);
void command_matrix(const Options& options);
void command_init(const Options& options);
void command_list(const Options& options);
void command_describe(const Options& options);
void command_show(const Options& options);
void command_why(const Options& options);
void command_doctor(const Options& options);
void command_report(const Options& options);
void command_verify(const Options& options);
void command_schema(const Options& options);
void command_reference(const Options& options);
void command_completion(const Options& options);
void command_man(const Options& options);

// The options in a command that generates, which starts with the program's name.
Options parse_generation(const Strings& command);

// Parses the arguments, runs the command and returns the exit status.
int run_command_line(int argc, const char* const* argv);

}  // namespace kgen
