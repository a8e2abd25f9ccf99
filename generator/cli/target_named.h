// Finds the target that a command line names.
#pragma once

#include <fmt/format.h>

#include "generator/project/project.h"
#include "generator/project/scalars.h"
#include "rules/base/failure.h"

namespace kgen {

inline const Target& target_named(const Project& project, const std::string& name) {
  Strings names;
  for (const Target& target : project.targets) {
    if (target.name == name) return target;
    names.push_back(target.name);
  }
  throw Failure(fmt::format("there is no target '{}'", name),
                choice_hint(name, names, "the targets are"));
}

}  // namespace kgen
