#include "generator/graph/step_traits.h"

namespace kgen {
namespace {

// These write a second file where the user says, or make the output depend on the machine or on how
// it was called.
bool ties_to_this_run(const Argument& argument) {
  constexpr auto parts = std::to_array<std::string_view>(
      {"-fmodules", "-record-", "record-command-line", "record-gcc-switches", "=native",
       "remarks-output", "time-trace", "optimization-record", "serialize-diagnostics",
       "output-file", "-MJ", "-fembed-bitcode"});
  const std::string& text = argument.text;
  if (!text.starts_with('-') || text.starts_with("-D") || text.starts_with("-I") ||
      text.starts_with("-ffile-prefix-map=")) {
    return false;
  }
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

}  // namespace

bool is_compile(const Recipe& recipe) { return recipe.action == "compile"; }

bool is_heavy(const Recipe& recipe) {
  return is_compile(recipe) || recipe.title == "CODEGEN" || recipe.title == "OPT" ||
         recipe.title == "LTO";
}

bool has_known_inputs(const Recipe& recipe) {
  const auto writes_more = [](const std::string& option) {
    return option.starts_with("side-files=") || option == "headers=scan";
  };
  if (std::ranges::any_of(recipe.command, ties_to_this_run) ||
      std::ranges::any_of(recipe.options, writes_more)) {
    return false;
  }
  // The user's flags follow the output, and may make the linker search for files.
  if (recipe.action == "link") return recipe.command.back().slot == Slot::output;
  return is_heavy(recipe) || has(Strings{"LLVM-LINK", "BUNDLE", "STRIP"}, recipe.title);
}

std::string release_option(const Recipe& recipe, const Toolchain& toolchain) {
  Hash key = hash_of(toolchain.system_include_dirs, hash_of(KGEN_VERSION));
  for (const Tool tool : recipe.tools) key = hash_of(to_hex(toolchain.program(tool).release), key);
  if (recipe.reads_device_libraries) {
    key = hash_of(to_hex(toolchain.device_libraries.identity), key);
  }
  return "release=" + to_hex(key);
}

}  // namespace kgen
