#include "generator/project/archs.h"

#include <fmt/format.h>

#include "generator/project/bounds.h"
#include "generator/project/scalars.h"
#include "rules/amdgpu/generic_targets.h"
#include "rules/base/failure.h"

namespace kgen {
namespace {

bool is_pattern(std::string_view text) { return text.find_first_of("*?[") != std::string::npos; }

// `gfx90a` selects `gfx90a:xnack-`, but not the reverse.
bool selects(const std::string& pattern, const TargetId& id) {
  const Strings parts = split(pattern, ":");
  if (parts.empty() || !matches_pattern(parts[0], id.chip)) return false;
  const Strings features = split(id.text(), ":");
  return std::all_of(parts.begin() + 1, parts.end(), [&](const std::string& wanted) {
    return std::ranges::any_of(features,
                               [&](const auto& had) { return matches_pattern(wanted, had); });
  });
}

}  // namespace

ArchTable::ArchTable(const Values& top, std::vector<Value> features, const Toolchain& toolchain,
                     Diagnostics& diagnostics)
    : top_(top), features_(std::move(features)), toolchain_(toolchain), diagnostics_(diagnostics) {
  for (const Value& member : top.each("families")) {
    families_[lowercase(member.name)].push_back(member);
  }
  for (const Value& rule : top.each("fold")) {
    if (!lowercase(rule.name).ends_with("-generic")) {
      diagnostics.error(rule.name_where, fmt::format("'{}' is not a generic target", rule.name),
                        "fold onto a target such as gfx11-generic");
    } else if (!is_known_generic_target(lowercase(rule.name))) {
      Strings known;
      for (const GenericTarget& generic : generic_targets()) known.emplace_back(generic.name);
      diagnostics.error(rule.name_where,
                        fmt::format("kgen does not know which chips run '{}'", rule.name),
                        choice_hint(lowercase(rule.name), known, "it knows"));
    }
    check_pattern(rule);
  }
  for (const Value& alias : top.each("arch_names")) {
    check_pattern({alias.key, alias.name, alias.name_where});
  }
  std::erase_if(features_, [&](Value& feature) {
    feature.text = lowercase(feature.text);
    const std::string name = feature.text.substr(0, feature.text.size() - 1);
    const auto has_it = [&](const Chip& chip) { return has(chip.features, name); };
    const bool valid = (feature.text.ends_with('+') || feature.text.ends_with('-')) &&
                       (toolchain.chips.empty() || std::ranges::any_of(toolchain.chips, has_it));
    if (!valid) {
      diagnostics.error(feature.where, fmt::format("'{}' is not a target feature", feature.text),
                        "write xnack+, xnack-, sramecc+ or sramecc-");
    }
    return !valid;
  });
}

Strings ArchTable::family_names() const {
  Strings names;
  for (const Value& member : top_.each("families")) append_new(names, member.name);
  return names;
}

std::vector<Value> ArchTable::expand(const Value& name) const {
  Strings open;
  std::vector<Value> ids;
  expand(name, open, ids);
  return ids;
}

void ArchTable::expand(const Value& name, Strings& open, std::vector<Value>& ids) const {
  const std::string word = lowercase(name.text);
  const auto family = families_.find(word);
  // A family may bear the name of a chip that it holds.
  const bool is_chip =
      toolchain_.chips.empty() ? word.starts_with("gfx") : toolchain_.find_chip(word) != nullptr;
  if (family == families_.end() || (has(open, word) && is_chip)) {
    ids.push_back(name);
    ids.back().text = word;
    if (ids.size() <= bounds::archs * 16) return;
    diagnostics_.fatal(
        name.where, fmt::format("this family passes the limit of {} architectures", bounds::archs),
        "list each architecture once");
  }
  if (has(open, word) || open.size() >= bounds::family_depth) {
    diagnostics_.fatal(
        name.where,
        fmt::format("family '{}' holds itself in a cycle, or is nested past the limit of {}",
                    name.text, bounds::family_depth),
        "list its chips directly");
  }
  open.push_back(word);
  for (const Value& member : family->second) expand(member, open, ids);
  open.pop_back();
}

TargetId ArchTable::checked_id(const Value& name) const {
  TargetId id = TargetId::parse(name.text);
  // Without a compiler, the targets that need one say so.
  if (toolchain_.chips.empty()) return id;
  // Whether the compiler can write it depends on the flags, so the planner asks.
  static const Chip spirv{std::string(spirv_chip)};
  const Chip* chip = id.is_spirv() ? &spirv : toolchain_.find_chip(id.chip);
  if (chip == nullptr) {
    Strings known = family_names();
    for (const Chip& other : toolchain_.chips) known.push_back(other.name);
    std::string hint = choice_hint(id.chip, known, "it knows");
    if (!generic_target_of(id.chip).empty() || is_known_generic_target(id.chip)) {
      hint = "choose a toolchain that has it, with --rocm-path or --llvm-path";
    }
    if (id.chip == "native") hint = "pass --arch native on the command line";
    throw Failure(fmt::format("unknown chip or family '{}' for clang {}", id.chip,
                              toolchain_.llvm_version[0]),
                  hint);
  }
  for (const auto& [feature, on] : id.features) {
    if (has(chip->features, feature)) continue;
    throw Failure(fmt::format("{} has no feature '{}'", id.chip, feature),
                  chip->features.empty() ? fmt::format("write '{}' alone", id.chip)
                                         : "it has " + join(chip->features, " and "));
  }
  for (const Value& feature : features_) {
    const std::string word = feature.text.substr(0, feature.text.size() - 1);
    if (has(chip->features, word)) id.features[word] = feature.text.ends_with('+');
  }
  return id;
}

TargetId ArchTable::folded(const TargetId& id) const {
  for (const Value& rule : top_.each("fold")) {
    const std::string generic = lowercase(rule.name);
    for (const Value& member : expand(rule)) {
      if (id.is_generic() || !selects(member.text, id)) continue;
      if (generic_target_of(id.chip) == generic) {
        const TargetId result{generic, id.features};
        try {
          return checked_id({rule.key, result.text()});
        } catch (const Failure& failure) {
          diagnostics_.error(rule.name_where, failure.what(), failure.hint);
        }
      } else if (!is_pattern(member.text) && is_known_generic_target(generic)) {
        diagnostics_.error(rule.where, fmt::format("{} code does not run on {}", generic, id.chip),
                           fmt::format("take {} out of this fold", id.chip));
      }
    }
  }
  return id;
}

std::string ArchTable::alias_of(const TargetId& id) const {
  std::string alias = id.chip;
  size_t best = 0;
  for (const Value& entry : top_.each("arch_names")) {
    if (entry.name.size() < best || !selects(lowercase(entry.name), id)) continue;
    alias = entry.text;
    best = entry.name.size();
  }
  return alias;
}

Archs ArchTable::resolve(const std::vector<Value>& names, bool fold) {
  Archs result;
  for (const Value& name : names) {
    for (const Value& member : expand(name)) {
      try {
        const TargetId selected = checked_id(member);
        const TargetId id = fold ? folded(selected) : selected;
        auto arch = std::ranges::find(archs_, id, &Arch::id);
        if (arch == archs_.end()) {
          arch = archs_.insert(archs_.end(),
                               {id, id.text(), id.file_name(), alias_of(id), member.where});
        }
        if (fold || arch->selected.empty()) append_new(arch->selected, selected);
        append_new<const Arch*>(result, &*arch);
      } catch (const Failure& failure) {
        diagnostics_.error(member.where, failure.what(), failure.hint);
      }
    }
  }
  return result;
}

bool ArchTable::matches(const Value& pattern, const Arch& arch) const {
  const std::vector<Value> members = expand(pattern);
  const auto is_selected = [&](const TargetId& id) {
    return std::ranges::any_of(members,
                               [&](const Value& member) { return selects(member.text, id); });
  };
  if (is_selected(arch.id) || std::ranges::all_of(arch.selected, is_selected)) return true;
  if (std::ranges::any_of(arch.selected, is_selected)) {
    diagnostics_.error(
        pattern.where,
        fmt::format("'{}' names only some of the chips that are folded into {}", pattern.text,
                    arch.text),
        fmt::format("name {} itself, or take those chips out of the fold", arch.id.chip));
  }
  return false;
}

void ArchTable::check_pattern(const Value& pattern) const {
  const std::string word = lowercase(pattern.text);
  if (families_.contains(word)) return;
  const std::string chip = word.substr(0, word.find(':'));
  const auto is_listed = [&](const Value& value) {
    return (value.key == "archs" || value.key == "families") &&
           lowercase(value.text).starts_with(chip);
  };
  const bool known = is_pattern(chip)
                         ? chip.starts_with("gfx") || chip.starts_with('*')
                         : toolchain_.find_chip(chip) != nullptr || chip == spirv_chip ||
                               !generic_target_of(chip).empty() || is_known_generic_target(chip) ||
                               std::ranges::any_of(top_.items, is_listed);
  if (!known) {
    Strings names = family_names();
    for (const Chip& other : toolchain_.chips) names.push_back(other.name);
    const std::string guess = did_you_mean(chip, names);
    diagnostics_.error(
        pattern.where, fmt::format("unknown chip or family '{}'", pattern.text),
        fmt::format("{}{}for a chip that this clang lacks, write a pattern such as '{}*'", guess,
                    guess.empty() ? "" : " Or, ", chip));
  }
  const Strings parts = split(word, ":");
  for (size_t index = 1; index < parts.size(); ++index) {
    const Strings features{"xnack+", "xnack-", "sramecc+", "sramecc-"};
    if (std::ranges::none_of(features,
                             [&](const auto& f) { return matches_pattern(parts[index], f); })) {
      diagnostics_.error(pattern.where, fmt::format("'{}' is not a target feature", parts[index]),
                         choice_hint(parts[index], features, "choose from"));
    }
  }
}

}  // namespace kgen
