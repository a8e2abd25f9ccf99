// Which configuration files clang may read, and what they do to a compile.
#pragma once

#include <string>

#include "rules/toolchain/compiler.h"
#include "rules/toolchain/probe_log.h"

namespace kgen {

// Where the files that `file` includes may lie. `file` is absolute.
Strings places_included_by(const std::string& file, const Strings& search_folders);

// Every file that the driver could read for some target or mode, and those that they include.
// The log notices a new one.
Strings survey_configuration_files(ProbeLog& log, const Compiler& compiler);

// See Toolchain::configured_flag.
std::string probe_configured_flag(const Compiler& compiler, const HipSdk& hip,
                                  const DeviceLibraries& libraries);

}  // namespace kgen
