#include "generator/adopt/compiler_answers.h"

#include <unistd.h>

#include "generator/adopt/command_words.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"
#include "rules/base/scratch_folder.h"
#include "rules/base/state_file.h"
#include "rules/toolchain/find.h"
#include "rules/tools/flags.h"

namespace kgen {
namespace {

// With the identity of their toolchain.
using SavedAnswers = std::pair<Hash, std::map<Hash, CompilerAnswer>>;

constexpr std::string_view answers_mark = "kgen compiler answers 1";
constexpr std::string_view hipcc_line = "hipcc-cmd: ";

}  // namespace

Hash compiler_environment() {
  const Strings clangs = toolchain_environment();
  Strings settings;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    const std::string_view name = setting.substr(0, setting.find('='));
    const bool picks_gpu = name.ends_with("_VISIBLE_DEVICES");
    if (has(clangs, name) || (is_listed(name, "HIP* HCC_* DEVICE_LIB_PATH") && !picks_gpu)) {
      settings.emplace_back(setting);
    }
  }
  std::ranges::sort(settings);
  return hash_of(settings);
}

CompilerAnswers::CompilerAnswers(std::string folder, std::string cache_file)
    : folder_(std::move(folder)), cache_file_(std::move(cache_file)) {
  std::tie(cached_toolchain_, cached_) =
      decode_state<SavedAnswers>(answers_mark, try_read_file(cache_file_).value_or(""))
          .value_or(SavedAnswers());
}

void CompilerAnswers::save(Hash toolchain) const {
  SavedAnswers saved{toolchain, used_};
  // An error may be about a file that is yet to come.
  std::erase_if(saved.second, [](const auto& entry) { return !entry.second.driver.error.empty(); });
  write_if_changed(cache_file_, encode_state(answers_mark, saved));
}

void CompilerAnswers::forget() {
  cached_.clear();
  used_.clear();
  has_used_cache_ = false;
}

const CompilerAnswer& CompilerAnswers::ask(const Strings& words, bool is_kgens) {
  Hash key = hash_of(words, hash_of(folder_, is_kgens ? 0 : compiler_environment()));
  key += stamp_of(words.at(0));
  for (const std::string& file : argument_files(words)) key += stamp_of(file);
  const auto [entry, is_new] = used_.try_emplace(key);
  if (!is_new) return entry->second;
  const auto cached = cached_.find(key);
  has_used_cache_ = has_used_cache_ || cached != cached_.end();
  return entry->second = cached != cached_.end() ? cached->second : run(words, is_kgens);
}

CompilerAnswer CompilerAnswers::run(Strings words, bool is_kgens) const {
  const ScratchFolder scratch;
  // The real source may be one that the build has yet to write.
  const std::string stem = join_path(scratch.path(), stem_of(question_source));
  for (std::string& word : words) {
    if (!word.starts_with(source_gap)) continue;
    write_file(word.replace(0, source_gap.size(), stem), "");
  }
  const Strings question{"-###", "-o", stem + ".o"};
  append(words, question);
  ProcessOptions options{.folder = folder_};
  if (is_kgens) options.environment = toolchain_environment();
  append(options.environment, {"TMPDIR=" + scratch.path(), "HIPCC_VERBOSE=1"});
  const std::string output = run_process(words, options).output;

  CompilerAnswer answer{.driver = parse_driver_output(output)};
  if (const size_t start = output.find(hipcc_line); start != std::string::npos) {
    const std::string_view rest = std::string_view(output).substr(start + hipcc_line.size());
    for (const Strings& group : group_flags(shell_words(rest.substr(0, rest.find('\n'))).words)) {
      if (has(question, group[0])) continue;
      for (const std::string& word : group) {
        answer.clang_command.push_back(replace_all(word, stem, source_gap));
      }
    }
  }
  return answer;
}

}  // namespace kgen
