// Partitions move code and data, and copy functions, so `verify` cannot compare them byte for byte.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace kgen {

// A code object's kernels, its exported variables, and the functions that no kernel names, each by
// what it is called in a sentence. The content of two is equal if only their addresses differ. A
// kernel's covers its descriptor, and the functions and constants that it names.
std::map<std::string, std::string> comparable_code(std::string_view code_object);

}  // namespace kgen
