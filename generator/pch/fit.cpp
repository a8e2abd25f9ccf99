#include "generator/pch/fit.h"

#include "generator/exec/tools.h"
#include "generator/pch/answers.h"
#include "generator/pch/include_order.h"
#include "generator/pch/location.h"
#include "generator/pch/lost_state.h"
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

}  // namespace

Strings ExpectedIncludes::listing_flags(const std::string& file) {
  return {"-Xclang", "-header-include-file", "-Xclang", file, "-Xclang", "-fshow-skipped-includes"};
}

bool ExpectedIncludes::are_in(const std::string& file, StepRun& step) const {
  Strings unseen = toolchain;
  auto next = project.begin();
  for (const std::string& line : split(try_read_file(file).value_or(""), "\n")) {
    if (unseen.empty()) break;
    const std::string path = plain_spelling(line);
    if (step.is_system_file(path)) {
      std::erase_if(unseen, [&](const std::string& header) {
        const std::string end = "/" + header.substr(1, header.size() - 2);
        return path.ends_with(end) &&
               has(step.layout.system_dirs, real_path(path.substr(0, path.size() - end.size())));
      });
    } else if (next == project.end() || normal_path(*next++) != normal_path(path)) {
      return false;
    }
  }
  return unseen.empty();
}

HeaderFit::HeaderFit(StepRun& step)
    : step_(step),
      flags_(floating_flags(step.command)),
      opening_(IncludeScanner("", step.layout.system_dirs)
                   .opening(step.inputs.at(0), SearchPath::of(step.command))) {}

std::optional<ExpectedIncludes> HeaderFit::of(const PrecompiledFacts& facts) {
  if (!facts.obstacle.empty() ||
      !IncludeOrder(facts.headers).can_precede(IncludeOrder(opening_.includes))) {
    return std::nullopt;
  }
  Strings shared;
  Strings macros;
  for (const std::string& flag : flags_) {
    has(facts.flags, flag) ? shared.push_back(flag) : macros.push_back(defined_name(flag));
  }
  if (by_name(shared) != by_name(facts.flags)) return std::nullopt;
  if (std::optional<ExpectedIncludes> expected = by_include_lines(facts, macros)) return expected;
  return by_preprocessed_text(facts, macros) ? std::optional(ExpectedIncludes()) : std::nullopt;
}

// With equal include folders and no macro that they read, the toolchain's headers mean what they
// did when they were precompiled. That saves preprocessing each source.
std::optional<ExpectedIncludes> HeaderFit::by_include_lines(const PrecompiledFacts& facts,
                                                            Strings macros) {
  if (!facts.is_toolchain_only || !std::ranges::all_of(macros, is_identifier)) return std::nullopt;
  ExpectedIncludes expected{.toolchain = facts.headers};
  Strings unseen = facts.headers;
  for (const OpeningEvent& event : opening_.events) {
    if (unseen.empty()) break;
    std::erase(unseen, event.header);
    if (!event.header.empty() && !is_system_header(event.header))
      expected.project.push_back(event.header);
    if (event.macro.empty()) continue;
    // The list of includes does not show that a header was skipped, as its guard was set already.
    if (event.macro.starts_with('_') || has(macros, event.macro) ||
        by_name(facts.flags).contains(event.macro)) {
      return std::nullopt;
    }
    macros.push_back(event.macro);
  }
  if (!unseen.empty() || !ignores_macros(step_, facts, std::move(macros))) return std::nullopt;
  return expected;
}

bool HeaderFit::by_preprocessed_text(const PrecompiledFacts& facts, const Strings& macros) {
  if (!source_) {
    const std::string file = step_.scratch(".ii");
    Strings command = source_command(step_);
    append(command, {"-E", "-dD", "-w", "-o", file});
    source_.emplace(run_locally(step_, command).ok() ? read_file(file) : "", step_.layout);
  }
  const std::optional<HeaderListing> listing = listing_of(step_, facts);
  return listing && source_->digest_of_opening(listing->files, macros) == listing->digest &&
         !may_complete_class(*source_, listing->files, facts.private_access);
}

}  // namespace kgen
