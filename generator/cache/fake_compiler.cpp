#include "generator/cache/fake_compiler.h"

#include <fmt/format.h>

#include "rules/base/files.h"

namespace kgen {

int run_fake_compiler(const Strings& arguments, const std::string& payload) {
  // sccache asks what kind of compiler this is.
  if (has(arguments, "-E")) {
    fmt::print("compiler_id=gcc\n");
    return 0;
  }
  const auto flag = std::ranges::find(arguments, "-o");
  if (payload == "-" || arguments.end() - flag < 2) return 1;
  write_file(flag[1], read_file(payload));
  return 0;
}

}  // namespace kgen
