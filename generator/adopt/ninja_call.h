// What a command line asks of Ninja, and where the real Ninja is.
#pragma once

#include <optional>
#include <string>

#include "rules/base/text.h"

namespace kgen {

struct NinjaCall {
  // `arguments` are without the program's name.
  explicit NinjaCall(const Strings& arguments);

  std::string folder = ".";
  std::string manifest = "build.ninja";
  std::string tool;
  std::string jobs;
  // As `--version` and `-h` do.
  bool only_prints = false;
  // The arguments without `-f` and its value.
  Strings other_arguments;
};

// KGEN_NINJA, or else the first `ninja` or `ninja-build` in PATH that is not kgen.
std::optional<std::string> find_ninja();

// The `-j` of the nearest Ninja or Make that this process runs under; "" when it has none.
std::string outer_job_limit();

}  // namespace kgen
