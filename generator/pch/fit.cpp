#include "generator/pch/fit.h"

#include "generator/exec/tools.h"
#include "generator/pch/include_order.h"
#include "generator/pch/location.h"
#include "generator/pch/lost_state.h"

namespace kgen {
namespace {

// Order counts only among include folders, and among defines of one name.
std::map<std::string, Strings> by_name(const Strings& flags) {
  std::map<std::string, Strings> groups;
  for (const std::string& flag : flags) groups[defined_name(flag)].push_back(flag);
  return groups;
}

}  // namespace

HeaderFit::HeaderFit(StepRun& step)
    : step_(step),
      flags_(floating_flags(step.command)),
      scan_flags_(ScanFlags::of(step.command)),
      scanner_("", step.layout.system_dirs) {}

Strings HeaderFit::listing_flags(const std::string& file) {
  return {"-Xclang", "-header-include-file", "-Xclang", file, "-Xclang", "-fshow-skipped-includes"};
}

bool HeaderFit::accepts(const PrecompiledFacts& facts) {
  if (!facts.obstacle.empty()) return false;
  Strings shared;
  Strings macros;
  for (const std::string& flag : flags_) {
    has(facts.flags, flag) ? shared.push_back(flag) : macros.push_back(defined_name(flag));
  }
  if (by_name(shared) != by_name(facts.flags)) return false;
  // A new file in a folder of its own could change what the source includes, and no answer.
  const bool has_same_folders = std::ranges::all_of(macros, is_identifier);
  proof_ = Proof::include_lines;
  if (has_same_folders && facts.is_toolchain_only && by_include_lines(facts, macros)) return true;

  const std::optional<HeaderListing> listing = listing_of(step_, facts);
  if (!listing) return false;
  outline_.reset();
  // Debug information shows the choice, so what other sources have shown must not count there.
  if (has_same_folders && !listing->has_open_push && !has(step_.command, "-g"))
    outline_ = Outline::of(step_.inputs.at(0), facts, listing->files, scanner_, scan_flags_);
  if (outline_) outline_key_ = hash_of(flags_, outline_->meaning() ^ listing->digest);
  const bool is_known = outline_ && is_known_to_fit(facts, outline_key_);
  proof_ = is_known ? Proof::known_outline : Proof::own_text;
  return is_known || by_preprocessed_text(facts, *listing, macros);
}

bool HeaderFit::is_confirmed_by(const std::string& file, const PrecompiledFacts& facts) {
  if (!outline_) return proof_ == Proof::own_text;
  Strings listed = split(try_read_file(file).value_or(""), "\n");
  for (std::string& path : listed) path = plain_spelling(path);
  const bool follows_outline = outline_->is_confirmed_by(listed, step_);
  if (proof_ == Proof::own_text) {
    if (follows_outline) remember_fit(facts, outline_key_);
    return true;
  }
  return follows_outline && !(mentions_any(facts.private_access, listed) &&
                              may_complete_class(preprocessed_source(), outline_->precompiled_files,
                                                 facts.private_access));
}

// With equal include folders and no macro that they read, the toolchain's headers mean what they
// did when they were precompiled. That saves preprocessing any source.
bool HeaderFit::by_include_lines(const PrecompiledFacts& facts, Strings macros) {
  if (std::ranges::any_of(facts.headers, is_define)) return false;
  outline_ = Outline::of(step_.inputs.at(0), facts, {}, scanner_, scan_flags_);
  if (!outline_) return false;
  const std::map<std::string, Strings> own_flags = by_name(facts.flags);
  Strings headers;
  for (const Outline::Directive& directive : outline_->directives) {
    if (is_system_header(directive.text)) append_new(headers, directive.text);
    if (!is_define(directive.text)) continue;
    const std::string macro = name_in(directive.text);
    // The list of includes does not show that a header was skipped, as its guard was set already.
    if (!is_identifier(macro) || macro.starts_with('_') || has(macros, macro) ||
        own_flags.contains(macro))
      return false;
    macros.push_back(macro);
  }
  return IncludeOrder(facts.headers).can_precede(IncludeOrder(headers)) &&
         ignores_macros(step_, facts, std::move(macros));
}

bool HeaderFit::by_preprocessed_text(const PrecompiledFacts& facts, const HeaderListing& listing,
                                     const Strings& macros) {
  const IncludeOrder opening(scanner_.opening(step_.inputs.at(0), scan_flags_).includes);
  return IncludeOrder(facts.headers).can_precede(opening) &&
         preprocessed_source().digest_of_opening(listing.files, macros) == listing.digest &&
         !may_complete_class(preprocessed_source(), listing.files, facts.private_access);
}

const Preprocessed& HeaderFit::preprocessed_source() {
  if (source_) return *source_;
  const std::string file = step_.scratch(".ii");
  Strings command = source_command(step_);
  append(command, {"-E", "-dD", "-w", "-o", file});
  return source_.emplace(run_locally(step_, command).ok() ? read_file(file) : "", step_.layout);
}

// In the command, or in the project's files that are not precompiled.
bool HeaderFit::mentions_any(const std::set<std::string>& names, const Strings& listed) {
  if (names.empty() || !outline_) return false;
  std::set<std::string> files(listed.begin(), listed.end());
  files.insert(step_.inputs.at(0));
  Words words;
  collect_words(replace_all(join(step_.command, "\n"), "-D", ""), words);
  for (const std::string& file : files) {
    if (outline_->precompiled_files.contains(file) || step_.is_system_file(file)) continue;
    const std::optional<std::string> text = try_read_file(file);
    if (!text) return true;
    collect_words(*text, words);
  }
  return std::ranges::any_of(names, [&](const std::string& name) { return words.contains(name); });
}

}  // namespace kgen
