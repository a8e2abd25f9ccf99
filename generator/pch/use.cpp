#include "generator/pch/use.h"

#include "generator/pch/facts.h"
#include "generator/pch/include_order.h"
#include "generator/pch/leading_includes.h"
#include "rules/system/paths.h"

namespace kgen {
namespace {

bool has_word(const std::string& words, const std::string& word) {
  return contains(words, "\n" + word + "\n");
}

// Whether `##` could put the name together from words of the project's own headers.
bool can_be_pasted(const std::string& words, const std::string& name) {
  std::vector<bool> reachable(name.size() + 1);
  reachable[0] = true;
  const std::string own = words.substr(0, words.find('\n', words.rfind("\n#") + 1) + 1);
  for (size_t start = 0; start < name.size(); ++start) {
    for (size_t end = start + 1; reachable[start] && end <= name.size(); ++end) {
      if (has_word(own, "#" + name.substr(start, end - start))) reachable[end] = true;
    }
  }
  return reachable.back();
}

bool can_tell(const std::string& words, const std::string& flag) {
  const std::string name = defined_name(flag);
  if (!name.empty()) return has_word(words, name) || can_be_pasted(words, name);
  return std::ranges::any_of(list_folder(flag.substr(2)), [&](const FolderEntry& entry) {
    return has_word(words, "<" + entry.name);
  });
}

// Order counts only among include folders, and among defines of one name.
std::map<std::string, Strings> by_name(const Strings& flags) {
  std::map<std::string, Strings> groups;
  for (const std::string& flag : flags) groups[defined_name(flag)].push_back(flag);
  return groups;
}

bool fits(const PrecompiledFacts& facts, const IncludeOrder& headers, const Strings& flags) {
  if (!IncludeOrder(facts.headers).can_precede(headers)) return false;
  Strings shared;
  Strings loose;
  for (const std::string& flag : flags) (has(facts.flags, flag) ? shared : loose).push_back(flag);
  if (by_name(shared) != by_name(facts.flags)) return false;
  if (loose.empty()) return true;
  const std::optional<std::string> words = try_read_file(facts.words_file());
  return words && std::ranges::none_of(
                      loose, [&](const std::string& flag) { return can_tell(*words, flag); });
}

}  // namespace

std::string fitting_precompiled(const StepRun& step) {
  std::vector<PrecompiledFacts> chain;
  for (std::string path = planned_precompiled(step.layout, step.output); !path.empty();) {
    std::optional<PrecompiledFacts> facts = PrecompiledFacts::load(path);
    if (!facts) return {};
    path = facts->parent;
    chain.insert(chain.begin(), std::move(*facts));
  }
  if (chain.empty()) return {};
  const IncludeOrder headers(IncludeScanner("", step.layout.system_dirs)
                                 .opening(step.inputs.at(0), SearchPath::of(step.command))
                                 .includes);
  const Strings flags = floating_flags(step.command);
  std::string best;
  for (const PrecompiledFacts& facts : chain) {
    if (!facts.is_built || !fits(facts, headers, flags)) break;
    best = facts.path;
  }
  return best;
}

Strings prepare_for_precompiled(Strings& command, const std::string& path) {
  constexpr std::string_view map_flag = "-ffile-prefix-map=";
  const std::string start = std::string(map_flag).append(own_folder);
  Strings more{start + "="};
  for (const std::string& argument : command) {
    if (argument.starts_with(map_flag) && argument[map_flag.size()] != '/') {
      more.push_back(start + argument.substr(map_flag.size()));
    }
  }
  append(command, more);
  if (!path.empty()) append(command, {"-Xclang", "-include-pch", "-Xclang", path});
  return {"PWD=" + std::string(own_folder.substr(0, own_folder.size() - 1))};
}

std::string without_precompiled_paths(const std::string& messages, const std::string& source) {
  constexpr std::string_view lead = "In file included from ";
  std::string result;
  for (const std::string& line : split(replace_all(messages, own_folder, ""), "\n")) {
    const size_t start = line.find(lead);
    if (start == std::string::npos || !contains(line, ".kgen/pch/")) {
      result += line + "\n";
    } else if (!source.empty()) {
      result += line.substr(0, start + lead.size()) + source + ":\n";
    }
  }
  return result;
}

}  // namespace kgen
