#include "generator/ninja/step_arguments.h"

#include "generator/ninja/step_rule.h"

namespace kgen {
namespace {

// The value that the step's edge gives a variable of its rule.
Strings words_of(std::string_view variable, const Step& step) {
  const CacheRole& role = cache_role_of(step);
  if (variable == "in") return role.dyndep != nullptr ? Strings() : step.inputs;
  if (variable == "out") return {step.output};
  if (variable == "cuid" && step.cuid != 0) return {to_hex(step.cuid)};
  if (variable == "arch" && step.arch != nullptr) return {step.arch->text};
  if (variable == "chip" && step.arch != nullptr) return {step.arch->id.chip};
  Strings words;
  if (variable != "also") return words;
  for (const auto& [flag, values] :
       {std::pair("--also", &step.also_reads), {"--with", &role.spec}}) {
    if (!values->empty()) words.emplace_back(flag);
    append(words, *values);
  }
  return words;
}

}  // namespace

Strings arguments_of(const Step& step, const Toolchain& toolchain, const Layout& layout) {
  const std::string rule =
      action_arguments(*step.rule, toolchain, layout.relative(layout.build_dir)).text;
  std::string command;
  for (size_t at = 0; at < rule.size(); ++at) {
    const bool is_escape = rule[at] == '$';
    if (is_escape) ++at;
    if (!is_escape || !is_word_letter(rule[at])) {
      command += rule[at];
      continue;
    }
    const size_t start = at;
    while (at + 1 < rule.size() && is_word_letter(rule[at + 1])) ++at;
    const Strings words = words_of(rule.substr(start, at + 1 - start), step);
    if (!words.empty()) command += replace_all(ninja::escape_arguments(words).text, "$$", "$");
  }
  return ninja::split_arguments(command);
}

}  // namespace kgen
