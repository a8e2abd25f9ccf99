#include "rules/tools/header_folders.h"

namespace kgen {

Strings header_folders_of(const Strings& command) {
  Strings folders;
  for (size_t index = 0; index < command.size(); ++index) {
    const std::string& argument = command[index];
    for (const std::string_view flag :
         {"-I", "-isystem", "-iquote", "-idirafter", "--include-directory=", "-internal-isystem",
          "-internal-externc-isystem"}) {
      if (!argument.starts_with(flag)) continue;
      if (argument != flag) {
        folders.push_back(argument.substr(flag.size()));
      } else if (index + 1 < command.size()) {
        folders.push_back(command[index + 1]);
      }
    }
  }
  return folders;
}

}  // namespace kgen
