#include "generator/ninja/step_rule.h"

namespace kgen {
namespace {

Hash toolchain_key(const Rule& rule, const Toolchain& toolchain) {
  const Recipe& recipe = rule.recipe;
  // The number rises when a step must run again in order to leave what the check now reads.
  Hash key = hash_of(KGEN_VERSION, 3);
  const auto mix = [&](Hash identity) { key = hash_of(to_hex(identity), key); };
  for (const Tool tool : recipe.tools) mix(toolchain.program(tool).identity);
  if (recipe.reads_device_libraries) mix(toolchain.device_libraries.identity);
  if (rule.parses) {
    mix(hash_of(toolchain.system_include_dirs));
  }
  return key;
}

StepContext context_of(const Rule& rule, const Toolchain& toolchain) {
  const Recipe& recipe = rule.recipe;
  StepContext context{.tools = toolchain_key(rule, toolchain),
                      .makes = recipe.makes,
                      .described = recipe.described,
                      .input_flag = std::string(recipe.input_flag),
                      .dependency_flag = recipe.dependency_flag,
                      .side_folder = recipe.side_folder,
                      .is_host_pass = rule.is_host_pass,
                      .execution = rule.execution};
  for (size_t index = 0; index < recipe.command.size(); ++index) {
    const char letter = slot_letters.at(static_cast<size_t>(recipe.command[index].slot));
    if (letter != ' ')
      context.slots += (context.slots.empty() ? "" : ",") + std::to_string(index) + letter;
  }
  return context;
}

}  // namespace

ninja::Expression action_arguments(const Rule& rule, const Toolchain& toolchain,
                                   const std::string& build_dir, const Arch* arch) {
  Strings start{std::string(rule.action), build_dir};
  append(start, write_fields(context_of(rule, toolchain)));
  const std::string target = arch != nullptr ? ninja::escape_arguments({arch->text}).text : "$arch";
  const std::string chip = arch != nullptr ? arch->id.chip : "$chip";
  std::string text = ninja::escape_arguments(start).text + " arch=" + target;
  if (!rule.spec.empty()) text += " --with " + ninja::escape_arguments(rule.spec).text;
  text += " --out $out --in $in $also --run";
  const std::array<std::string_view, 7> variables{"", "$in", "$out", target, chip, "$cuid", ""};
  // Only a command's first word needs quotes for an `=`.
  Strings words{"_", ""};
  for (const Argument& argument : rule.recipe.command) {
    words[1] = argument.text;
    const bool is_bare_slot = argument.text.empty() && argument.slot != Slot::none;
    text += is_bare_slot ? " " : ninja::escape_arguments(words).text.substr(1);
    text += variables.at(static_cast<size_t>(argument.slot));
  }
  return {text};
}

}  // namespace kgen
