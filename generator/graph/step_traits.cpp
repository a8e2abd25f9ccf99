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

void StepTraits::complete(const Recipe& recipe) {
  is_cacheable = recipe.work != Work::open && recipe.side_folder.empty() &&
                 std::ranges::none_of(recipe.command, ties_to_this_run);
  is_remotable = is_cacheable && recipe.work == Work::heavy;
  is_launchable = is_launchable && is_cacheable;
}

Hash release_of(const Recipe& recipe, const Toolchain& toolchain) {
  // The number rises when a cache may hold wrong results of an older kgen.
  Hash key = hash_of(toolchain.system_include_dirs, hash_of(KGEN_VERSION, 1));
  for (const Tool tool : recipe.tools) key = hash_of(to_hex(toolchain.program(tool).release), key);
  if (recipe.reads_device_libraries) {
    key = hash_of(to_hex(toolchain.device_libraries.identity), key);
  }
  return key;
}

}  // namespace kgen
