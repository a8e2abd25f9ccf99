// Writes C++ that calls a header's functions. Clang holds back some errors of a function until it
// is called, and does not save them in a precompiled header.
#pragma once

#include <set>

#include "generator/build_dir/layout.h"

namespace kgen {

// The mangled names of the functions that textual IR defines.
std::set<std::string> defined_functions(const std::string& module);
// Those that are written outside the toolchain's folders. The IR needs line tables.
std::set<std::string> project_functions(const std::string& module, const Layout& layout);

// What `calls_of` needs before it.
inline constexpr std::string_view call_support = R"(
#pragma clang diagnostic ignored "-Weverything"
template <class kgen_type> __attribute__((host, device)) kgen_type kgen_value();
template <class kgen_type> using kgen_same = kgen_type;
)";

// Expressions of which one should call the function. A name does not tell a class from a namespace,
// so the compiler has to pick out those that are valid. Empty when C++ cannot spell the name.
Strings calls_of(const std::string& mangled_name);

}  // namespace kgen
