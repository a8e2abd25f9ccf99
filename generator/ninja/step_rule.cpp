#include "generator/ninja/step_rule.h"

namespace kgen {
namespace {

// Part of the command, so that Ninja reruns a step once a tool is replaced, whatever its mtime.
Hash toolchain_key(const Recipe& recipe, const Toolchain& toolchain) {
  // The number rises when a step must run again in order to leave what the check now reads.
  Hash key = hash_of(KGEN_VERSION, 1);
  const auto mix = [&](Hash identity) { key = hash_of(to_hex(identity), key); };
  for (const Tool tool : recipe.tools) mix(toolchain.program(tool).identity);
  if (recipe.reads_device_libraries) mix(toolchain.device_libraries.identity);
  if (recipe.action == "compile" || recipe.action == "precompile") {
    mix(hash_of(toolchain.system_include_dirs));
  }
  return key;
}

}  // namespace

ninja::Expression action_arguments(const Recipe& recipe, const Toolchain& toolchain,
                                   const std::string& build_dir) {
  Strings start{std::string(recipe.action), build_dir,
                "tools=" + to_hex(toolchain_key(recipe, toolchain))};
  append(start, recipe.options);

  std::string text =
      ninja::escape_arguments(start).text + " arch=$arch --out $out --in $in $also --run";

  constexpr std::array<std::string_view, 6> variables{"", "$in", "$out", "$arch", "$chip", "$cuid"};
  // Only a command's first word needs quotes for an `=`.
  Strings words{"_", ""};
  for (const Argument& argument : recipe.command) {
    words[1] = argument.text;
    const bool is_bare_slot = argument.text.empty() && argument.slot != Slot::none;
    text += is_bare_slot ? " " : ninja::escape_arguments(words).text.substr(1);
    text += variables.at(static_cast<size_t>(argument.slot));
  }
  return {text};
}

}  // namespace kgen
