// Explains a command line that cannot be parsed.
#pragma once

#include <optional>
#include <string>

#include "generator/cli/usage.h"
#include "rules/base/failure.h"

namespace kgen {

std::string help_hint(const CommandUsage& command);
// Nothing when `word` may be a project's path.
std::optional<Failure> unknown_command(const std::string& word);
// `leftovers` are the arguments that the command did not take.
std::optional<Failure> unknown_option(const CommandUsage& command, const Strings& leftovers);

}  // namespace kgen
