// Cuts a listing into its functions, and finds one by its name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rules/base/text.h"

namespace kgen {

struct Function {
  std::string symbol;
  // Demangled.
  std::string name;
  bool is_kernel = false;
  std::string text;
};

using Functions = std::vector<Function>;

// The definitions in LLVM IR. Their names are left empty.
Functions functions_in_ir(std::string_view text);
// The kernels that preprocessed HIP, OpenCL, C or C++ defines, each by its bare name.
Functions kernels_in_source(std::string_view text);

// Whether `part` is in the demangled name, spaces aside, or is the symbol.
bool is_in_name(std::string_view part, std::string_view name, std::string_view symbol);
// Those that `part` may mean: a whole name wins over a part of one, and a kernel over a function.
Functions functions_named(const Functions& functions, std::string_view part);

// Each with its line break. Unlike `split`, it keeps the empty ones.
std::vector<std::string_view> lines_in(std::string_view text);

}  // namespace kgen
