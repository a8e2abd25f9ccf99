// Builds a precompiled header, and writes down what a compile needs in order to judge it.
#include "generator/pch/precompile.h"

#include "generator/exec/unchanged.h"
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
    if (is_system_header(header)) continue;
    for (const std::string& file :
         scanner.closure(header, SearchPath::of(step.command)).project_files) {
      if (is_file(file)) step.note_read(file);
    }
  }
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
  remove_file(PrecompiledFacts::file_for(facts.path));
  // Ninja 1.11 logs an unchanged output with the mtime of its declared inputs, and the first header
  // has none.
  remove_file(step.output);

  if (facts.parent.empty() || (parent && parent->obstacle.empty())) {
    facts.obstacle = build_precompiled(step, spec, facts);
  } else {
    facts.obstacle = parent ? parent->obstacle : "the header below it is missing";
  }
  if (!facts.obstacle.empty()) {
    note_failed_headers(step, spec);
    write_file(step.temporary(), "");
  }
  step.commit();
  facts.save();
}

}  // namespace kgen
