#include "rules/tools/header_folders.h"

#include "rules/tools/flags.h"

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

SearchPath SearchPath::of(const Strings& flags) {
  SearchPath path;
  for (const Strings& group : group_flags(flags)) {
    const std::string& flag = group[0];
    if (flag.starts_with("-I")) path.project.push_back(flag.substr(2));
    if (flag.starts_with("-isystem")) {
      path.system.push_back(group.size() > 1 ? group[1] : flag.substr(8));
    }
  }
  return path;
}

}  // namespace kgen
