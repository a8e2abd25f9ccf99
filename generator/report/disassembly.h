// The machine code in a file that the build has made.
#pragma once

#include "generator/build_dir/layout.h"
#include "generator/report/functions.h"
#include "rules/toolchain/toolchain.h"

namespace kgen {

// `path` is absolute. Where the file has debug information, each run of instructions follows its
// line of the source. The functions' names are left empty.
Functions disassemble(const std::string& path, const Toolchain& toolchain, const Layout& layout);

}  // namespace kgen
