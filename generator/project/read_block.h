// Checks a YAML map against the table of keys.
#pragma once

#include "generator/project/values.h"
#include "generator/yaml/node.h"

namespace kgen {

// What the reading of all a project's files shares.
struct Reading {
  size_t bytes = 0;
  // Errors lost a target, or something that any target may use, such as an option or a family.
  // Whatever refers to it would seem to be wrong too.
  bool lost_target = false;
  bool lost_declaration = false;

  // Counts toward the limit on the size of the files once read.
  void spend(size_t more, Location where, Diagnostics& diagnostics);
};

// What has an error is reported and left out; so is a target that makes no sense without it.
Block read_block(const Node& map, Places place, Reading& reading, Diagnostics& diagnostics);

}  // namespace kgen
