#include "generator/actions/courier.h"

#include <fmt/format.h>

#include "rules/system/files.h"

namespace kgen {

int run_courier(const Strings& arguments, const std::string& parcel) {
  // sccache asks what kind of compiler this is.
  if (has(arguments, "-E")) {
    fmt::print("compiler_id=gcc\n");
    return 0;
  }
  const auto flag = std::ranges::find(arguments, "-o");
  if (parcel == "-" || arguments.end() - flag < 2) return 1;
  write_file(flag[1], read_file(parcel));
  return 0;
}

}  // namespace kgen
