// An output as a whole. A command's may be a folder.
#pragma once

#include <optional>
#include <string>

#include "rules/base/hash.h"

namespace kgen {

// The path itself, then all that lies under it. Links are not followed.
Strings paths_of_output(const std::string& path);
// Of a file's bytes, or of a folder's names, files and links. Nothing when there is neither.
std::optional<Hash> content_of_output(const std::string& path);
void remove_output(const std::string& path);

}  // namespace kgen
