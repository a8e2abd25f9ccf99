#include "generator/pch/use.h"

#include "generator/deps/stored_inputs.h"
#include "generator/exec/header_reads.h"
#include "generator/exec/tools.h"
#include "generator/pch/facts.h"
#include "generator/pch/fit.h"
#include "generator/pch/location.h"
#include "generator/pch/source_offsets.h"

namespace kgen {
namespace {

// A precompiled header holds its files as they were when it was built, which may be a while ago.
void depend_on_precompiled(StepRun& step, const std::string& precompiled) {
  const std::optional<Record> record = Record::load(step.layout, precompiled);
  const auto manifests = record ? load_inputs(step.layout.build_dir, record->inputs) : std::nullopt;
  if (!manifests || !record->is_settled) return step.distrust();
  for (const InputManifest& manifest : *manifests) step.depend_on(manifest);
  for (const FileUse& file : record->made) {
    if (file.path.starts_with(step.layout.in_state(state::precompiled)))
      depend_on_precompiled(step, file.path);
  }
}

}  // namespace

bool compile_with_precompiled(StepRun& step, const CompileSpec& spec) {
  std::optional<PrecompiledFacts> facts =
      PrecompiledFacts::load(planned_precompiled(step.layout, step.output));
  if (!facts) return false;
  HeaderFit fit(step);
  while (facts && !fit.accepts(*facts)) facts = PrecompiledFacts::load(facts->parent);
  if (!facts) return false;
  const std::string& header = facts->path;
  const std::string includes = step.scratch(".includes");
  const std::string depfile = step.scratch(".d");
  Strings command = with_colour(tool_command(step));
  append(command, header_list_flags(depfile));
  append(command, HeaderFit::listing_flags(includes));
  const Strings environment = prepare_for_precompiled(command, header);
  // HIP's headers leave a `#pragma diagnostic push` open, which is not saved. This shows a `pop`.
  command.emplace_back("-Wunknown-pragmas");
  // A message about a precompiled file would name another chain of includes.
  const ProcessResult result = run_locally(step, command, environment, own_folder);
  if (!result.ok() || contains(result.output, own_folder) ||
      contains(result.output, "-Wunknown-pragmas") || !fit.is_confirmed_by(includes, *facts)) {
    return false;
  }
  if (spec.keeps_offsets && has_source_offsets(step)) return false;
  report_or_throw(step, result);
  step.record.precompiled = header;
  note_compile_reads(step, spec, depfile);
  depend_on_precompiled(step, header);
  return true;
}

}  // namespace kgen
