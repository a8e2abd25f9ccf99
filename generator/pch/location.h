// A precompiled header holds absolute paths. These make them the same in every checkout, and say
// how the plain command would have spelled them.
#pragma once

#include "generator/exec/header_reads.h"
#include "rules/base/text.h"

namespace kgen {

// Without `own_folder`, or a `./` at its start.
std::string plain_spelling(std::string_view path);
// The text of a file that includes `headers`.
std::string prefix_text(const Strings& headers);
// Makes `command` see its folder as `own_folder`, and start from the header at `path` if one is
// given. Returns the environment to run it in.
Strings prepare_for_precompiled(Strings& command, const std::string& path);

}  // namespace kgen
