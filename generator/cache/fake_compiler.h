// kgen in the role of a compiler whose object is any file. See cache_store.h.
#pragma once

#include <string>

#include "rules/base/text.h"

namespace kgen {

// Set, it makes kgen the fake compiler, and names the file to hand over; "-" when there is none.
inline constexpr const char* payload_variable = "KGEN_CACHE_PAYLOAD";

// Returns the exit status.
int run_fake_compiler(const Strings& arguments, const std::string& payload);

}  // namespace kgen
