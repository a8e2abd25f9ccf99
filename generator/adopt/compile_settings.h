// Turns a clang command's arguments into the keys that say the same.
#pragma once

#include "generator/adopt/foreign_compile.h"

namespace kgen {

// `words` start with the program. Sets `obstacle` for an argument that no project can hold. The
// result is a proposal, which `job_difference` has the driver confirm.
CompileSettings compile_settings(const Strings& words, std::string& obstacle);

// Of `-DNAME=VALUE`, `-DNAME(x)=...` or `-UNAME`.
std::string_view macro_of(std::string_view flag);

}  // namespace kgen
