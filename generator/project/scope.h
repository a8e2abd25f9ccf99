// The variables and conditions that hold for one target, and perhaps one architecture.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "generator/project/pkg_config.h"
#include "generator/project/project.h"

namespace kgen {

// What all stages of resolving share.
struct Resolution {
  const Description& description;
  const Toolchain& toolchain;
  Diagnostics& diagnostics;
  Project& project;
  PkgConfig pkg_config;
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
  // The first that a value has asked for.
  MissingPart missing;

  // The value with its variables filled in and its path made absolute. Nothing after an error, and
  // for a value that needs an architecture when there is none.
  std::optional<Value> expand(const Value& value);
  // The same for an item of a list, which a list option repeats for each of its own.
  std::vector<Value> expand_items(const Value& value);
  // Whether a `when` block applies. Nothing when that depends on an architecture and there is none.
  std::optional<bool> holds(const Block& when);
};

// Tells the project of an absolute path outside its folders. One that `is_fixed` does not move with
// a checkout.
void note_outer_path(Project& project, const std::string& path, bool is_fixed);

bool is_list_option(const Block& option);
// `text` as the option's one spelling of it; reports a value that the option cannot take.
std::string option_value(const Block& option, const std::string& text, Location where,
                         Diagnostics& diagnostics);

}  // namespace kgen
