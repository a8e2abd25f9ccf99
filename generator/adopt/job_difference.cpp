#include "generator/adopt/job_difference.h"

#include <fmt/format.h>

#include "generator/adopt/command_shape.h"
#include "generator/adopt/compile_settings.h"
#include "rules/base/paths.h"
#include "rules/tools/flags.h"

namespace kgen {
namespace {

Strings own_command(const ForeignCommand& command, const CompileOptions& options,
                    const Toolchain& toolchain) {
  const CompileSettings& settings = command.settings;
  // kgen always names the version, which is the same as to leave the default unsaid.
  const bool has_default_version =
      settings.code_object_version.empty() &&
      options.code_object_version == toolchain.default_code_object_version;
  Strings words;
  for (const Argument& argument : single_call(toolchain, options, settings.archs, true).command) {
    if (argument.slot == Slot::inputs) words.push_back(std::string(source_gap) + command.extension);
    if (argument.slot != Slot::none || argument.text == "-o") continue;
    if (has_default_version && argument.text.starts_with("-mcode-object-version=")) continue;
    words.push_back(argument.text);
  }
  if (settings.compress) words.emplace_back("--offload-compress");
  return words;
}

// Equal for two jobs that do the same.
Strings normal_form(const Strings& job) {
  Strings words;
  Strings folders;
  std::map<std::string, std::string> macros;
  for (const Strings& group : group_flags(job)) {
    const std::string& flag = group[0];
    if (flag.starts_with("-D") || flag.starts_with("-U")) {
      const std::string setting = join(group, "");
      macros[std::string(macro_of(setting))] = setting;
    } else if (flag.starts_with("-I")) {
      append_new(folders, flag);
    } else if (!flag.starts_with("-cuid=")) {
      for (const std::string& word : group) {
        words.push_back(word.starts_with('/') ? real_path(word) : word);
      }
    }
  }
  append(words, folders);
  for (const auto& [name, setting] : macros) words.push_back(setting);
  return words;
}

std::string word_difference(const Strings& theirs, const Strings& ours) {
  const auto [their_word, our_word] = std::ranges::mismatch(theirs, ours);
  if (their_word == theirs.end() && our_word == ours.end()) return {};
  if (their_word == theirs.begin()) {
    return fmt::format("it runs '{}', and kgen would run '{}'", theirs.at(0), ours.at(0));
  }
  const auto lacking = [](const Strings& words, const Strings& others) {
    Strings found;
    for (const std::string& word : words) {
      if (std::ranges::count(words, word) > std::ranges::count(others, word)) {
        append_new(found, word);
      }
    }
    return join(found, " ");
  };
  const std::string tool(file_name_of(theirs.at(0)));
  if (const std::string lost = lacking(theirs, ours); !lost.empty()) {
    return fmt::format("kgen's command would not give {} '{}'", tool, lost);
  }
  if (const std::string added = lacking(ours, theirs); !added.empty()) {
    return fmt::format("kgen's command would also give {} '{}'", tool, added);
  }
  return fmt::format("kgen's command would give {} '{}' in another order", tool, *their_word);
}

}  // namespace

std::string job_difference(const ForeignCommand& command, const CompileOptions& options,
                           const Toolchain& toolchain, CompilerAnswers& answers) {
  if (!options.side_folder.empty()) return "it writes more files beside its object";
  const DriverAnswer& ours = answers.ask(own_command(command, options, toolchain), true).driver;
  if (!ours.error.empty()) return "clang refuses kgen's form of it: " + ours.error;
  const std::vector<Strings>& theirs = command.answer->jobs;
  if (theirs.size() != ours.jobs.size()) {
    return fmt::format("it runs {} programs, and kgen's command would run {}", theirs.size(),
                       ours.jobs.size());
  }
  const CommandShape shape(command.words);
  for (size_t index = 0; index < theirs.size(); ++index) {
    std::string difference =
        word_difference(normal_form(shape.filled(theirs[index])), normal_form(ours.jobs[index]));
    if (!difference.empty()) return difference;
  }
  return {};
}

}  // namespace kgen
