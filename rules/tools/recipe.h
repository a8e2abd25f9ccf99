// A command with gaps for its files and architecture, so that many steps share one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "rules/toolchain/toolchain.h"

namespace kgen {

enum class Slot : std::uint8_t { none, inputs, output, target_id, chip, cuid };

// `text`, then what fills the slot.
struct Argument {
  std::string text;
  Slot slot = Slot::none;
};

struct Recipe {
  // The `kgen action` that runs the command and vouches for its output.
  std::string_view action = "tool";
  // For progress lines.
  std::string_view title;
  // The action's own, each NAME=VALUE.
  Strings options;
  std::vector<Argument> command;
  std::vector<Tool> tools;
  bool reads_device_libraries = false;
  bool reads_hip_headers = false;

  Recipe& add(const Strings& arguments);
  Recipe& add(std::string text, Slot slot);
  Recipe& reads_inputs() { return add("", Slot::inputs); }
  Recipe& writes_output() { return add({"-o"}).add("", Slot::output); }
  Hash hash() const;
};

// A recipe that starts with the tool's path.
Recipe recipe_for(Tool tool, std::string_view title, const Toolchain& toolchain);

}  // namespace kgen
