#include "generator/pch/build.h"

#include "generator/exec/header_reads.h"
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

bool precompile(StepRun& step, const PrecompileSpec& spec, const PrecompiledFacts& facts,
                bool instantiates) {
  const bool orders_wrapper =
      facts.parent.empty() && !step.context.is_host_pass && spec.has_wrapper;
  const std::string prefix_file = join_path(parent_of(step.output), "prefix.h");
  write_if_changed(prefix_file,
                   std::string(orders_wrapper ? wrapper_order : "") + prefix_text(spec.headers));
  Strings command = tool_command(step);
  // kgen compares the files' content, and a `touch` must leave the header usable.
  append(command, {"-Xclang", "-fno-pch-timestamp"});
  if (instantiates) append(command, {"-Xclang", "-fpch-instantiate-templates"});
  command.push_back(std::string(own_folder) + prefix_file);
  const ProcessResult result = run_trial(step, command, facts.parent);
  return result.ok() && result.output.empty();
}

}  // namespace

std::string build_precompiled(StepRun& step, const PrecompileSpec& spec, PrecompiledFacts& facts) {
  const std::string depfile = step.scratch(".d");
  Strings flags = header_list_flags(depfile);
  append(flags, {"-E", "-dD", "-w"});
  Trial listing = try_source(step, prefix_text(facts.headers), flags, "");
  if (is_file(depfile)) note_headers(step, step.command, depfile);
  if (!listing.output) return "the headers have an error";

  const Preprocessed text(std::move(*listing.output), step.layout);
  facts.files = text.headers();
  facts.digest = text.digest();
  facts.is_toolchain_only = text.project_headers().empty();
  if (std::string state = unsaved_pragma(text); !state.empty()) return state;

  const bool is_trusted = facts.is_toolchain_only && IncludeOrder(facts.headers).is_runtime_only();
  // Elsewhere, a source may declare an overload or a specialisation that the template should see.
  const bool instantiates = is_trusted && spec.is_optimised;
  if (!precompile(step, spec, facts, instantiates)) return "the headers draw a warning or an error";
  return is_trusted ? "" : witness_objection(step, facts, text);
}

}  // namespace kgen
