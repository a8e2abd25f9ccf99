#include "generator/pch/use.h"

#include "generator/deps/stored_inputs.h"
#include "generator/exec/header_reads.h"
#include "generator/exec/tools.h"
#include "generator/pch/facts.h"
#include "generator/pch/include_order.h"
#include "generator/pch/leading_includes.h"
#include "generator/pch/location.h"
#include "generator/pch/preprocessed.h"
#include "rules/base/paths.h"
#include "rules/tools/header_folders.h"

namespace kgen {
namespace {

// Order counts only among include folders, and among defines of one name.
std::map<std::string, Strings> by_name(const Strings& flags) {
  std::map<std::string, Strings> groups;
  for (const std::string& flag : flags) groups[defined_name(flag)].push_back(flag);
  return groups;
}

// A scan of the source's text proposes headers, and the preprocessor confirms one.
class HeaderChooser {
 public:
  explicit HeaderChooser(StepRun& step)
      : step_(step),
        flags_(floating_flags(step.command)),
        opening_(IncludeScanner("", step.layout.system_dirs)
                     .opening(step.inputs.at(0), SearchPath::of(step.command))) {}

  bool fits(const PrecompiledFacts& facts) {
    if (!facts.obstacle.empty() ||
        !IncludeOrder(facts.headers).can_precede(IncludeOrder(opening_.includes))) {
      return false;
    }
    Strings shared;
    Strings loose;
    for (const std::string& flag : flags_)
      (has(facts.flags, flag) ? shared : loose).push_back(flag);
    if (by_name(shared) != by_name(facts.flags)) return false;
    return (loose.empty() && has_the_same_includes(facts)) || is_confirmed(facts, loose);
  }

 private:
  // Under equal flags, the preprocessor has answered for these lines when the header was built.
  bool has_the_same_includes(const PrecompiledFacts& facts) const {
    if (!facts.is_toolchain_only) return false;
    Strings written;
    for (const std::string& operand : opening_.operands) {
      // A header that the precompiled one lacks could lead to one of the project's.
      const bool is_harmless = !searches_project() && IncludeOrder({operand}).rest.empty();
      if (!has(facts.headers, operand) && !is_harmless) break;
      written.push_back(operand);
    }
    return IncludeOrder(facts.headers).can_precede(IncludeOrder(written));
  }

  bool searches_project() const {
    return std::ranges::any_of(header_folders_of(step_.command), [&](const std::string& folder) {
      return !step_.layout.is_system(real_path(folder));
    });
  }

  bool is_confirmed(const PrecompiledFacts& facts, const Strings& loose) {
    if (!source_) {
      const std::string file = step_.scratch(".ii");
      Strings command = source_command(step_);
      append(command, {"-E", "-dD", "-w", "-o", file});
      source_.emplace(run_locally(step_, command).ok() ? read_file(file) : "", step_.layout);
    }
    Strings macros;
    for (const std::string& flag : loose) macros.push_back(defined_name(flag));
    return source_->digest_of_opening(facts.files, macros) == facts.digest;
  }

  StepRun& step_;
  Strings flags_;
  SourceOpening opening_;
  std::optional<Preprocessed> source_;
};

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

// "" when none fits.
std::string fitting_precompiled(StepRun& step) {
  std::optional<HeaderChooser> chooser;
  for (std::string path = planned_precompiled(step.layout, step.output); !path.empty();) {
    const std::optional<PrecompiledFacts> facts = PrecompiledFacts::load(path);
    if (!facts) break;
    if (!chooser) chooser.emplace(step);
    if (chooser->fits(*facts)) return path;
    path = facts->parent;
  }
  return {};
}

}  // namespace

bool compile_with_precompiled(StepRun& step, const CompileSpec& spec) {
  const std::string header = fitting_precompiled(step);
  if (header.empty()) return false;
  const std::string depfile = step.scratch(".d");
  Strings command = with_colour(tool_command(step));
  append(command, header_list_flags(depfile));
  const Strings environment = prepare_for_precompiled(command, header);
  // HIP's headers leave a `#pragma diagnostic push` open, which is not saved. This shows a `pop`.
  command.emplace_back("-Wunknown-pragmas");
  // A message about a precompiled file would name another chain of includes.
  const ProcessResult result = run_locally(step, command, environment, own_folder);
  if (!result.ok() || contains(result.output, own_folder) ||
      contains(result.output, "-Wunknown-pragmas")) {
    return false;
  }
  report_or_throw(step, result);
  step.record.precompiled = header;
  note_compile_reads(step, spec, depfile);
  depend_on_precompiled(step, header);
  return true;
}

}  // namespace kgen
