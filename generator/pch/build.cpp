#include "generator/pch/build.h"

#include "generator/exec/header_reads.h"
#include "generator/pch/answers.h"
#include "generator/pch/include_order.h"
#include "generator/pch/location.h"
#include "generator/pch/lost_state.h"
#include "generator/pch/trial.h"
#include "generator/pch/witness.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

// A host function, which a device pass loads first and never emits. Loading it loads the two
// definitions of clang's wrapper in their own order, in place of the alphabet's.
constexpr std::string_view wrapper_order = R"(
void kgen_wrapper_order(decltype(&__cxa_pure_virtual), decltype(&__cxa_deleted_virtual));
void kgen_wrapper_order(decltype(&__cxa_pure_virtual), decltype(&__cxa_deleted_virtual)) {}
)";

// The nearest header above that needed no witness; its path is "" when there is none.
PrecompiledFacts runtime_above(const PrecompiledFacts& facts) {
  std::optional<PrecompiledFacts> above = PrecompiledFacts::load(facts.parent);
  while (above && !above->is_runtime) above = PrecompiledFacts::load(above->parent);
  return above.value_or(PrecompiledFacts());
}

// If a header on top of another instantiates a default argument of the lower one, clang forgets
// that its temporaries end with the call. So only the runtime's device code is built upon, where
// none has a destructor.
bool precompile(StepRun& step, const PrecompileSpec& spec, const PrecompiledFacts& facts,
                const Strings& flags = {}) {
  const PrecompiledFacts base =
      step.context.is_host_pass ? PrecompiledFacts() : runtime_above(facts);
  const std::string& parent = base.path;
  const Strings headers(facts.headers.begin() + std::ssize(base.headers), facts.headers.end());
  const bool orders_wrapper = parent.empty() && !step.context.is_host_pass && spec.has_wrapper;
  const std::string prefix_file = join_path(parent_of(step.output), "prefix.h");
  write_if_changed(prefix_file,
                   std::string(orders_wrapper ? wrapper_order : "") + prefix_text(headers));
  Strings command = tool_command(step);
  // kgen compares the files' content, and a `touch` must leave the header usable.
  append(command, {"-Xclang", "-fno-pch-timestamp"});

  append(command, flags);
  command.push_back(std::string(own_folder) + prefix_file);
  const ProcessResult result = run_trial(step, command, parent);
  return result.ok() && result.output.empty();
}

// The standard library and HIP's runtime need no witness, if the toolchain's are what clang finds.
// Elsewhere, a source may declare an overload or a specialisation that a template should see, so
// only their templates are instantiated early. That can change the order of functions, which shows
// in unoptimised code, and in what the host's optimiser inlines.
bool precompile_runtime(StepRun& step, const PrecompileSpec& spec, const PrecompiledFacts& facts) {
  const std::string depfile = step.scratch(".d");
  Strings flags = header_list_flags(depfile);
  if (spec.is_optimised && !step.context.is_host_pass)
    append(flags, {"-Xclang", "-fpch-instantiate-templates"});
  if (!precompile(step, spec, facts, flags)) return false;
  note_headers(step, step.command, depfile);
  return step.project_reads().empty();
}

}  // namespace

std::string build_precompiled(StepRun& step, const PrecompileSpec& spec, PrecompiledFacts& facts) {
  facts.is_toolchain_only = true;
  facts.is_runtime =
      IncludeOrder(facts.headers).is_runtime_only() && precompile_runtime(step, spec, facts);
  if (facts.is_runtime) return {};

  const std::string depfile = step.scratch(".d");
  Strings flags = header_list_flags(depfile);
  append(flags, {"-E", "-dD", "-w"});
  Trial listing = try_source(step, source_command(step), prefix_text(facts.headers), flags, "");
  if (is_file(depfile)) note_headers(step, step.command, depfile);
  if (!listing.output) return "the headers have an error";

  const Preprocessed text(std::move(*listing.output), step.layout);
  save_listing(facts, text);
  facts.is_toolchain_only = text.project_headers().empty();
  for (const auto find : {unsaved_pragma, changed_assert}) {
    if (std::string state = find(text); !state.empty()) return state;
  }
  if (!precompile(step, spec, facts)) return "the headers draw a warning or an error";
  return witness_objection(step, facts, text, runtime_above(facts).path);
}

}  // namespace kgen
