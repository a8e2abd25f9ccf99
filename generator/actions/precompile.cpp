// Builds a precompiled header, and writes down what a compile needs in order to judge it.
#include "generator/actions/action.h"
#include "generator/pch/build.h"
#include "generator/pch/facts.h"
#include "generator/pch/leading_includes.h"
#include "rules/system/paths.h"

namespace kgen {
namespace {

std::unordered_set<std::string> files_of_parent(const StepRun& step) {
  std::unordered_set<std::string> files;
  const std::optional<Record> parent =
      step.inputs.empty() ? std::nullopt : Record::load(step.layout, step.inputs[0]);
  if (!parent) return files;
  for (const FileUse& file :
       load_system_set(step.layout, parent->system_set).value_or(std::vector<FileUse>())) {
    files.insert(file.path);
  }
  return files;
}

std::string words_text(const StepRun& step, const Strings& flags) {
  Words own;
  for (const std::string& path : step.project_reads()) collect_words(read_file(path), own);
  if (!own.empty()) collect_words(replace_all(join(flags, "\n"), "-D", ""), own);
  Words words = own;
  collect_words(prefix_text(step.options("header")), words);
  const std::unordered_set<std::string> known = files_of_parent(step);
  for (const std::string& path : step.system_reads()) {
    if (!known.contains(path)) collect_words(read_file(path), words);
  }
  std::string text = "\n";
  for (const std::string& word : own) text.append("#").append(word).append("\n");
  for (const std::string& word : words) text.append(word).append("\n");
  return text;
}

// The step runs again once any of these is mended.
void note_failed_headers(StepRun& step) {
  IncludeScanner scanner("", step.layout.system_dirs);
  for (const std::string& header : step.options("header")) {
    if (is_system_header(header)) continue;
    for (const std::string& file :
         scanner.closure(header, SearchPath::of(step.command)).project_files) {
      if (is_file(file)) step.note_read(file);
    }
  }
}

}  // namespace

void run_precompile(StepRun& step) {
  PrecompiledFacts facts{.path = step.output,
                         .parent = step.inputs.empty() ? "" : step.inputs[0],
                         .flags = floating_flags(step.command)};
  const std::optional<PrecompiledFacts> parent = PrecompiledFacts::load(facts.parent);
  if (parent) facts.headers = parent->headers;
  append(facts.headers, step.options("header"));
  remove_file(PrecompiledFacts::file_for(facts.path));
  remove_file(facts.words_file());
  // Ninja 1.11 dates an unchanged output by its declared inputs, and the first header has none.
  remove_file(step.output);

  facts.is_built =
      (facts.parent.empty() || (parent && parent->is_built)) && build_precompiled(step, facts);
  if (!facts.is_built) {
    note_failed_headers(step);
    write_file(step.draft(), "");
  } else if (!step.option("words").empty()) {
    write_file(facts.words_file(), words_text(step, facts.flags));
  }
  step.commit();
  facts.save();
}

}  // namespace kgen
