// Builds a precompiled header, and writes down what a compile needs in order to judge it.
#include "generator/pch/precompile.h"

#include "generator/exec/unchanged.h"
#include "generator/pch/answers.h"
#include "generator/pch/build.h"
#include "generator/pch/facts.h"
#include "generator/pch/leading_includes.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

// The step runs again once any of these is fixed.
void note_failed_headers(StepRun& step, const PrecompileSpec& spec) {
  IncludeScanner scanner("", step.layout.system_dirs);
  for (const std::string& header : spec.headers) {
    if (!is_project_header(header)) continue;
    for (const std::string& file :
         scanner.closure(header, SearchPath::of(step.command)).project_files) {
      if (is_file(file)) step.note_read(file);
    }
  }
}

// A header that has been built waits again once its own files change, since that may go on.
bool waits_for_edit(StepRun& step, const std::string& source, PrecompiledFacts& facts) {
  const std::optional<Hash> content = source.empty() ? std::nullopt : content_of_file(source);
  const Hash before = PrecompiledFacts::load(facts.path).value_or(facts).unedited_source;
  if (!content || (before != 0 && before != *content)) return false;
  facts.unedited_source = *content;
  step.note_read(source);
  return true;
}

}  // namespace

void run_precompile(StepRun& step, const PrecompileSpec& spec) {
  if (is_file(PrecompiledFacts::file_for(step.output)) && finish_if_unchanged(step)) return;
  PrecompiledFacts facts{.path = step.output,
                         .parent = step.inputs.empty() ? "" : step.inputs[0],
                         .flags = floating_flags(step.command)};
  const std::optional<PrecompiledFacts> parent = PrecompiledFacts::load(facts.parent);
  if (parent) facts.headers = parent->headers;
  append(facts.headers, spec.headers);
  const bool waits = waits_for_edit(step, spec.sole_source, facts);
  remove_file(PrecompiledFacts::file_for(facts.path));
  forget_answers(facts);
  // Ninja 1.11 logs an unchanged output with the mtime of its declared inputs, and the first header
  // has none.
  remove_file(step.output);

  if (waits) {
    facts.obstacle = "it is built once its only source is edited";
  } else if (facts.parent.empty() || (parent && parent->obstacle.empty())) {
    facts.obstacle = build_precompiled(step, spec, facts);
  } else {
    facts.obstacle = parent ? parent->obstacle : "the header below it is missing";
  }
  if (!facts.obstacle.empty()) {
    if (!waits) note_failed_headers(step, spec);
    write_file(step.temporary(), "");
  }
  step.commit();
  facts.save();
}

}  // namespace kgen
