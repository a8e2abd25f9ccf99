// The folders in which a command looks for headers.
#pragma once

#include "rules/base/text.h"

namespace kgen {

// As the command spells them, whichever flag names them.
Strings header_folders_of(const Strings& command);

struct SearchPath {
  // From -I, and from -isystem.
  Strings project;
  Strings system;

  static SearchPath of(const Strings& flags);
};

}  // namespace kgen
