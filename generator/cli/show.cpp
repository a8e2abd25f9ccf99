// kgen show
#include <fmt/format.h>

#include <ranges>

#include "generator/cli/commands.h"
#include "generator/cli/run_ninja.h"
#include "generator/cli/saved_options.h"
#include "generator/cli/session.h"
#include "generator/cli/target_named.h"
#include "generator/cli/terminal.h"
#include "generator/report/source_lookup.h"
#include "generator/report/source_pass.h"
#include "generator/report/target_steps.h"
#include "generator/report/wording.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

struct Pass {
  const Target* target = nullptr;
  const Step* compile = nullptr;

  std::string arch() const { return compile->rule->is_host_pass ? "host" : compile->arch->text; }
};

// In the order of each target's architectures, then the host's. A compile that targets share is
// listed for the first of them.
std::vector<Pass> passes_of(const NamedSource& source, const Graph& graph) {
  std::vector<Pass> passes;
  for (const Target* target : source.targets) {
    const std::vector<TargetStep> steps = steps_of(*target, graph);
    const auto add = [&](const Arch* arch) {
      for (const TargetStep& entry : steps) {
        const Step& step = *entry.step;
        if (step.compilation != nullptr && step.compilation->source->path == source.path &&
            (step.rule->is_host_pass ? nullptr : step.arch) == arch &&
            std::ranges::count(passes, &step, &Pass::compile) == 0) {
          passes.push_back({target, &step});
        }
      }
    };
    for (const Slice& slice : target->slices) add(slice.arch);
    add(nullptr);
  }
  return passes;
}

// Leaves those of one architecture, and says which when the user has not.
void choose_arch(std::vector<Pass>& passes, const Options& options) {
  Strings built;
  for (const Pass& pass : passes) append_new(built, pass.arch());
  const Strings asked = arch_names(options.archs);
  if (asked.size() > 1) throw Failure("--arch names several architectures", "choose one");
  Strings fitting;
  for (const Pass& pass : passes) {
    if (asked.empty() || asked[0] == pass.arch() ||
        (pass.arch() != "host" && names_arch(asked[0], *pass.compile->arch))) {
      append_new(fitting, pass.arch());
    }
  }
  if (fitting.empty()) {
    throw Failure(fmt::format("'{}' is not compiled for {}", options.source, asked[0]),
                  "choose from " + join(built, ", "));
  }
  const std::string chosen = !asked.empty() && has(fitting, asked[0]) ? asked[0] : fitting[0];
  std::erase_if(passes, [&](const Pass& pass) { return pass.arch() != chosen; });
  std::erase(fitting, chosen);
  if (fitting.empty() || (!asked.empty() && asked[0] == chosen)) return;
  print_message(Severity::note,
                fmt::format("this is for {}; --arch also takes {}", chosen, first_few(fitting)));
}

void require_one_target(const std::vector<Pass>& passes, const Options& options) {
  Strings names;
  for (const Pass& pass : passes) append_new(names, pass.target->name);
  if (names.size() == 1) return;
  throw Failure(
      fmt::format("{} targets compile '{}' in different ways", names.size(), options.source),
      "add --target with one of " + first_few(names));
}

[[noreturn]] void refuse_kernel(const std::string& message, const Functions& candidates,
                                const std::string& hint) {
  constexpr size_t most_listed = 30;
  Diagnostics diagnostics;
  diagnostics.error({}, message, hint);
  for (const Function& function : candidates | std::views::take(most_listed)) {
    diagnostics.add({.severity = Severity::note, .message = "candidate: " + function.name});
  }
  if (candidates.size() > most_listed) {
    diagnostics.add({.severity = Severity::note,
                     .message = fmt::format("and {} more", candidates.size() - most_listed)});
  }
  print_diagnostics(diagnostics);
  throw Reported();
}

// Preprocessed text has templates, and not their instances.
std::string bare_name(std::string name) {
  name = replace_all(name, "(anonymous namespace)", "");
  const Strings words = split(name.substr(0, name.find_first_of("<(")), " :");
  return words.empty() ? name : words.back();
}

std::string kernel_text(Functions functions, const Options& options) {
  const Functions found = functions_named(
      functions, options.form == "preprocessed" ? bare_name(options.kernel) : options.kernel);
  if (found.empty()) {
    std::erase_if(functions, [](const Function& function) { return !function.is_kernel; });
    refuse_kernel(
        fmt::format("'{}' has no kernel with '{}' in its name", options.source, options.kernel),
        functions, functions.empty() ? "it has no kernels; leave out --kernel" : "");
  }
  Strings texts;
  for (const Function& function : found) {
    if (function.name != found[0].name) {
      refuse_kernel(fmt::format("'{}' is in the names of {} kernels", options.kernel, found.size()),
                    found, "give more of the name");
    }
    texts.push_back(function.text);
  }
  return join(texts, "\n");
}

}  // namespace

void command_show(const Options& options) {
  const Layout layout = Layout::load_in_place(existing_build_dir(options));
  bring_up_to_date(layout, {});
  const Session session(saved_options(options));
  const Target* only =
      options.target.empty() ? nullptr : &target_named(session.project, options.target);
  std::vector<Pass> passes =
      passes_of(source_named(session.project, options.source, only), session.graph);
  if (passes.empty()) {
    throw Failure(fmt::format("this build has no step that compiles '{}'", options.source),
                  "its target is skipped, or --join takes its code from other builds");
  }
  choose_arch(passes, options);
  require_one_target(passes, options);

  const auto build = [&](const Strings& files) {
    Strings outputs;
    for (const std::string& file : files) {
      if (layout.is_in_build(file)) {
        outputs.push_back(relative_path(layout.absolute(file), layout.build_dir));
      }
    }
    if (!outputs.empty()) bring_up_to_date(layout, outputs);
  };
  // A target may list a source twice.
  Listing whole;
  for (const Pass& pass : passes) {
    const SourcePass source(*pass.compile, *pass.target, session.graph, session.toolchain,
                            session.layout, build);
    const Listing listing = options.form == "asm"  ? source.assembly()
                            : options.form == "ir" ? source.optimised_ir()
                                                   : source.preprocessed();
    if (listing.text == whole.text && !whole.text.empty()) continue;
    if (!listing.remark.empty() && options.kernel.empty())
      print_message(Severity::note, listing.remark);
    whole.text += listing.text;
    append(whole.functions, listing.functions);
  }
  fmt::print(
      "{}", options.kernel.empty() ? whole.text : kernel_text(std::move(whole.functions), options));
}

}  // namespace kgen
