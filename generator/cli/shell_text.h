// Commands as a user would paste them into a shell.
#pragma once

#include "generator/ninja/syntax.h"

namespace kgen {

inline std::string shell_text(const Strings& command) {
  return replace_all(ninja::escape_arguments(command).text, "$$", "$");
}

}  // namespace kgen
