// A command with gaps for its files and architecture, so that many steps share one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "rules/toolchain/toolchain.h"
#include "rules/tools/file_type.h"
#include "rules/tools/origin.h"

namespace kgen {

// `form` is no gap: it marks the flags that choose the form of the output, such as `-c`.
enum class Slot : std::uint8_t { none, inputs, output, target_id, chip, cuid, form };

// `text`, then what fills the slot.
struct Argument {
  std::string text;
  Slot slot = Slot::none;
  Origin origin;
};

enum class Work : std::uint8_t {
  // It may read files that kgen cannot list beforehand, or write more than its output.
  open,
  light,
  // Worth sending to another machine.
  heavy
};

// How a linker is told to list the files that it read.
enum class DependencyFlag : std::uint8_t { none, direct, through_driver };

struct Recipe {
  // For progress lines.
  std::string_view title;
  FileType makes = FileType::other;
  Work work = Work::open;
  std::vector<Argument> command;
  std::vector<Tool> tools;
  bool reads_device_libraries = false;
  bool reads_hip_headers = false;
  // For a compile: this many arguments give the source its meaning, and choose no output.
  size_t described = 0;
  // Goes before each input, which a Ninja rule cannot do.
  std::string_view input_flag;
  DependencyFlag dependency_flag = DependencyFlag::none;
  // Set when the flags write more than the output. Each pass has a folder under it.
  std::string side_folder;

  Recipe& add(const Strings& arguments, Origin origin = {});
  Recipe& add_flags(const Flags& flags);
  Recipe& add_slot(std::string text, Slot slot);
  Recipe& add_form(const Strings& flags);
  Recipe& reads_inputs() { return add_slot("", Slot::inputs); }
  Recipe& writes_output() { return add({"-o"}).add_slot("", Slot::output); }

  Hash hash() const;
};

// A recipe that starts with the tool's path.
Recipe recipe_for(Tool tool, std::string_view title, FileType makes, Work work,
                  const Toolchain& toolchain);

}  // namespace kgen
