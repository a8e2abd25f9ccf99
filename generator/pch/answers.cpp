#include "generator/pch/answers.h"

#include "generator/pch/location.h"
#include "generator/pch/trial.h"
#include "rules/base/compression.h"
#include "rules/base/packed_file.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

constexpr std::string_view listing_mark = "kgen header listing 2";

std::string answers_folder(const PrecompiledFacts& facts) {
  return join_path(parent_of(facts.path), "answers");
}

std::string listing_file(const PrecompiledFacts& facts) {
  return answers_folder(facts) + "/listing";
}

std::string fit_file(const PrecompiledFacts& facts, Hash opening) {
  return answers_folder(facts) + "/fits-" + to_hex(opening);
}

std::optional<std::string> preprocess(StepRun& step, const PrecompiledFacts& facts, Strings flags) {
  Strings command = source_command(step);
  command.pop_back();
  std::erase_if(command, [&](const std::string& flag) {
    return is_floating_flag(flag) && !has(facts.flags, flag);
  });
  append(flags, {"-E", "-w"});
  return try_source(step, std::move(command), prefix_text(facts.headers), flags, "").output;
}

}  // namespace

void forget_answers(const PrecompiledFacts& facts) {
  const std::string folder = answers_folder(facts);
  for (const FolderEntry& entry : list_folder(folder)) remove_file(join_path(folder, entry.name));
}

void save_listing(const PrecompiledFacts& facts, const Preprocessed& text) {
  const HeaderListing listing{text.headers(), text.digest(), text.has_open_push()};
  write_file(listing_file(facts), compressed(pack(listing_mark, listing)));
}

std::optional<HeaderListing> listing_of(StepRun& step, const PrecompiledFacts& facts) {
  if (!is_file(listing_file(facts))) {
    std::optional<std::string> text = preprocess(step, facts, {"-dD"});
    if (!text) return std::nullopt;
    save_listing(facts, Preprocessed(std::move(*text), step.layout));
  }
  return unpack<HeaderListing>(listing_mark, expanded(read_file(listing_file(facts))));
}

bool ignores_macros(StepRun& step, const PrecompiledFacts& facts, Strings names) {
  if (names.empty()) return true;
  std::ranges::sort(names);
  const std::string file = join_path(answers_folder(facts), to_hex(hash_of(names)));
  if (const std::optional<std::string> answer = try_read_file(file)) return *answer == "yes";
  // Any use of a poisoned name is an error, and -imacros comes before clang's own wrapper.
  const std::string poison = step.scratch(".poison");
  write_file(poison, "#pragma GCC poison " + join(names, " ") + "\n");
  const bool ignores = preprocess(step, facts, {"-imacros", poison}).has_value();
  write_file(file, ignores ? "yes" : "no");
  return ignores;
}

bool is_known_to_fit(const PrecompiledFacts& facts, Hash opening) {
  return is_file(fit_file(facts, opening));
}

void remember_fit(const PrecompiledFacts& facts, Hash opening) {
  write_file(fit_file(facts, opening), "");
}

}  // namespace kgen
