// The run path of a linked program or library: the folders in which the loader seeks its libraries.
#pragma once

#include <string>
#include <string_view>

#include "rules/base/text.h"

namespace kgen {

// Whether the loader searches this folder without a run path.
bool is_loader_folder(const std::string& folder);

// These take any bytes, and find nothing in a file that is not dynamically linked ELF64.
Strings needed_libraries(std::string_view bytes);
bool has_soname(std::string_view bytes);
Strings run_path_of(std::string_view bytes);

// Edits the file in place, so `folders` must be some of those that it has. With none, the file has
// no run path left. No byte of a dropped folder stays.
void shorten_run_path(std::string& bytes, const Strings& folders);

}  // namespace kgen
