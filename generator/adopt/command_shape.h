// Commands that differ only in defines and include folders have one shape. The driver passes those
// arguments on unread, so one question to it answers for all commands of a shape.
#pragma once

#include <map>
#include <string>

#include "rules/base/text.h"

namespace kgen {

struct CommandShape {
  // `command` starts with the program.
  explicit CommandShape(const Strings& command);

  // Puts the command's own arguments back into what the compiler made of `words`.
  Strings filled(const Strings& answer) const;

  // The command, with one stand-in for each run of defines or of include folders.
  Strings words;

 private:
  std::map<std::string, Strings> runs_;
};

// Whether the program's name is that of HIP's own driver, which runs a clang with more flags.
bool is_hipcc(std::string_view program);

}  // namespace kgen
