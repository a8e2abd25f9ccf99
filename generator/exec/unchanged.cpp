#include "generator/exec/unchanged.h"

#include <fmt/format.h>

#include "generator/deps/stored_inputs.h"

namespace kgen {

bool finish_if_unchanged(StepRun& step) {
  std::optional<Record> last = Record::load(step.layout, step.output);
  if (!last || last->arguments != step.record.arguments || !last->is_settled) return false;
  const auto manifests = load_inputs(step.layout.build_dir, last->inputs);
  InputChecker checker;
  const auto is_same = [&](const FileUse& file) {
    return checker.disk.content_of(file) == file.content;
  };
  const auto holds = [&](const InputManifest& manifest) { return checker.holds(manifest); };
  if (!manifests || !std::ranges::all_of(last->made, is_same) || !is_same(last->output) ||
      !std::ranges::all_of(*manifests, holds)) {
    return false;
  }
  for (const InputManifest& manifest : *manifests) step.adopt(manifest);
  for (const FileUse& file : last->made) step.note_read(file.path);
  last->made.clear();
  step.record = std::move(*last);
  fmt::print(stderr, "{}", step.record.messages);
  // Ninja 1.11 logs an unchanged output with the mtime of its declared inputs.
  if (step.inputs.empty()) set_modified(step.output);
  step.finish();
  return true;
}

}  // namespace kgen
