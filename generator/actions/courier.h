// kgen in the role of a compiler whose object is any file. See cache_store.h.
#pragma once

#include <string>

#include "rules/system/text.h"

namespace kgen {

// Set, it makes kgen the courier, and names the file to hand over; "-" when there is none.
inline constexpr const char* parcel_variable = "KGEN_COURIER_PARCEL";

// Returns the exit status.
int run_courier(const Strings& arguments, const std::string& parcel);

}  // namespace kgen
