// Runs the text of a project file in a folder of empty sources.
#pragma once

#include <string>

#include "tests/support/dry_run.h"
#include "tests/support/workspace.h"

namespace kgen::test {

// Holds a.hip, b.hip, a.c, b.c, sub/a.c, a.cl, a.s, a.o, notes.txt and include/a.h.
const Folder& sample_folder();
Toolchain sample_toolchain();
DryRun run_sample(const std::string& yaml, const Toolchain& toolchain = sample_toolchain(),
                  const Choices& choices = {});

// A file with these lines under `targets`, for gfx90a and gfx1030.
std::string with_targets(const Strings& targets);
// The same with one code object `k` of a.c, which also has these lines.
std::string with_keys(const Strings& keys);

// The project must give no message.
std::string manifest_of(const std::string& yaml);

// The project must give one error, which shows the line and a caret where `marked` has a `»`.
void check_refused(const std::string& marked, std::string_view message, std::string_view hint,
                   const Toolchain& toolchain = sample_toolchain());

}  // namespace kgen::test
