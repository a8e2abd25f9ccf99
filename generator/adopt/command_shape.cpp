#include "generator/adopt/command_shape.h"

#include <fmt/format.h>

#include "rules/base/paths.h"
#include "rules/tools/flags.h"

namespace kgen {
namespace {

// hipcc hands its arguments to a shell, and not every version quotes them alike.
bool survives_a_shell(std::string_view word) {
  return std::ranges::all_of(
      word, [](char letter) { return is_word_letter(letter) || contains("/.=+-", {&letter, 1}); });
}

}  // namespace

CommandShape::CommandShape(const Strings& command) {
  const bool meets_shell = is_hipcc(command.at(0));
  Strings* run = nullptr;
  for (const Strings& group : group_flags(command)) {
    const std::string& word = group[0];
    const bool is_passed_on = (word.starts_with("-D") || word.starts_with("-I")) && word != "-I-";
    if (!is_passed_on || (meets_shell && !survives_a_shell(word))) {
      append(words, group);
      run = nullptr;
      continue;
    }
    if (run == nullptr || run->back()[1] != word[1]) {
      words.push_back(fmt::format("-{}kgen_run_{}", word[1], runs_.size()));
      run = &runs_[words.back()];
    }
    run->push_back(word);
  }
}

Strings CommandShape::filled(const Strings& answer) const {
  Strings command;
  for (const Strings& group : group_flags(answer)) {
    const auto run = runs_.find(group[0]);
    append(command, run != runs_.end() ? run->second : group);
  }
  return command;
}

bool is_hipcc(std::string_view program) {
  return is_listed(file_name_of(program), "hipcc hipcc.bin hipcc.pl hipcc-*");
}

}  // namespace kgen
