// Cuts a module into parts that can be optimised and generated apart, and then linked.
#pragma once

#include <cstdint>
#include <string_view>

#include "rules/base/hash.h"

namespace kgen {

// Beside kernels, what the uncut module would keep though nothing uses it.
enum class Exports : std::uint8_t {
  // An optimised compile.
  variables,
  // A compile at -O0.
  everything,
  // A link.
  all_but_hidden
};

struct CutOptions {
  size_t count = 0;
  Exports exports = Exports::variables;
  // Keeps the `static` variables of this module apart from those of others in its code object.
  Hash module_id = 0;

  void fields(auto&& field) {
    field("count", count);
    field("exports", exports);
    field("module", module_id);
  }
};

// Both the module and its `count` parts are LLVM IR as text; a part with nothing in it is "".
// A part's text follows only from what its kernels reach. There are no parts if the module must
// stay whole, or if all of its kernels would share one.
Strings cut_module(std::string_view text, const CutOptions& options);

// The part of a kernel that uses no function pointer. Those that do are in part 0.
size_t part_of_kernel(std::string_view name, size_t count);

}  // namespace kgen
