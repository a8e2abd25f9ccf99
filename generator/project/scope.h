// The variables and conditions that hold for one target, and perhaps one architecture.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "generator/project/project.h"

namespace kgen {

// What all stages of resolving share.
struct Resolution {
  const Description& description;
  const Toolchain& toolchain;
  Diagnostics& diagnostics;
  Project& project;
  const Block* variant = nullptr;
  // Each option's block, by name.
  std::map<std::string, const Block*> options;
  size_t spent_bytes = 0;

  // Counts toward the limit on a project's expanded size.
  void spend(size_t bytes, Location where);
};

struct Scope {
  Resolution& resolution;
  const Block& target;
  std::string name;
  // The chosen value of each axis.
  std::vector<const Value*> axes;
  const Arch* arch = nullptr;
  // Absolute. Only a source's settings and the `output` of a `per_source` target have one.
  std::string source;
  // Set once anything has depended on the architecture.
  bool consulted_arch = false;

  // The value with its variables filled in and its path made absolute. Nothing after an error, and
  // for a value that needs an architecture when there is none.
  std::optional<Value> expand(const Value& value);
  // Whether a `when` block applies. Nothing when that depends on an architecture and there is none.
  std::optional<bool> holds(const Block& when);
};

// `text` as the option's one spelling of it; reports a value that the option cannot take.
std::string option_value(const Block& option, const std::string& text, Location where,
                         Diagnostics& diagnostics);

}  // namespace kgen
