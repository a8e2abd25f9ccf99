#include "generator/adopt/project_text.h"

#include <fmt/format.h>

#include <set>
#include <tuple>

#include "generator/adopt/shared_keys.h"
#include "generator/project/project.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

constexpr size_t columns = 100;

// The compiles of one of the other build's targets that one of kgen's can hold.
struct Group {
  std::string name;
  std::vector<ForeignCompile*> compiles;
  std::vector<Keys> source_keys;
  Keys keys;

  const CompileSettings& settings() const { return compiles.at(0)->command->settings; }
};

std::vector<Group> groups_of(ForeignBuild& build) {
  using Traits = std::tuple<const std::string&, const Strings&, const Strings&, bool, bool>;
  std::vector<Group> groups;
  // An object is named after its source's stem, so each use of one stem needs another group.
  std::map<Traits, std::vector<size_t>> by_traits;
  std::map<std::pair<const void*, std::string_view>, size_t> stem_uses;
  std::set<std::string> names(fixed_aliases.begin(), fixed_aliases.end());
  for (ForeignCompile& compile : build.compiles) {
    if (!compile.obstacle.empty()) continue;
    const CompileSettings& settings = compile.command->settings;
    std::vector<size_t>& alike = by_traits[Traits(compile.target, settings.archs, compile.after,
                                                  settings.rdc, settings.compress)];
    const size_t use = stem_uses[{&alike, stem_of(compile.source)}]++;
    if (use == alike.size()) {
      alike.push_back(groups.size());
      std::string name = compile.target;
      for (int number = 2; has(settings.archs, name) || !names.insert(name).second; ++number) {
        name = fmt::format("{}_{}", compile.target, number);
      }
      groups.push_back({std::move(name)});
    }
    groups[alike[use]].compiles.push_back(&compile);
    groups[alike[use]].source_keys.push_back(keys_of(compile));
  }
  return groups;
}

Keys take_defaults(std::vector<Group>& groups) {
  std::vector<Keys*> targets;
  for (Group& group : groups) {
    std::vector<Keys*> sources;
    sources.reserve(group.source_keys.size());
    for (Keys& keys : group.source_keys) sources.push_back(&keys);
    group.keys = take_shared(sources);
    targets.push_back(&group.keys);
  }
  return take_shared(targets);
}

// A folder that holds every source with an absolute path, apart from generated ones; "" when
// naming it would not help.
std::string source_root(const std::vector<ForeignCompile*>& compiles, const std::string& folder) {
  std::string_view root;
  for (const ForeignCompile* compile : compiles) {
    const std::string& source = compile->source;
    if (!source.starts_with('/') || is_inside(source, folder)) continue;
    if (root.empty()) root = parent_of(source);
    while (root != "/" && !is_inside(source, root)) root = parent_of(root);
  }
  // A build folder mostly lies right under the top of its project.
  if (parent_of(folder) != "/" && is_inside(root, parent_of(folder))) root = parent_of(folder);
  return root == "/" || root.find_first_of("$;") != std::string_view::npos ? "" : std::string(root);
}

std::string yaml_scalar(const std::string& text) {
  const bool is_plain =
      text != "-" && lowercase(text) != "null" && std::ranges::all_of(text, [](char letter) {
        return is_word_letter(letter) || contains("/.=+-$()", {&letter, 1});
      });
  return is_plain ? text : "'" + replace_all(text, "'", "''") + "'";
}

std::string literal(const std::string& text) { return yaml_scalar(replace_all(text, "$", "$$")); }

class ProjectWriter {
 public:
  explicit ProjectWriter(ForeignBuild& build) : build_(build), groups_(groups_of(build)) {}

  ProjectText write() {
    if (groups_.empty()) return {};
    for (const Group& group : groups_) append(text_.compiles, group.compiles);
    root_ = source_root(text_.compiles, build_.folder);
    speak_of(0, text_.compiles.size());
    write_top();
    if (const Keys defaults = take_defaults(groups_); !defaults.empty()) {
      yaml_ += "\ndefaults:\n";
      write_keys("  ", defaults);
    }
    yaml_ += "\ntargets:\n";
    find_repeats();
    size_t first = 0;
    for (const Group& group : groups_) {
      write_target(group, first);
      first += group.compiles.size();
    }
    return std::move(text_);
  }

 private:
  void speak_of(size_t first, size_t count) {
    text_.subjects[yaml_.size()] = std::span(text_.compiles).subspan(first, count);
  }

  std::string path(const std::string& spelled) const {
    if (!spelled.starts_with('/')) return literal(spelled == "." ? ".." : "../" + spelled);
    if (root_.empty() || !is_inside(spelled, root_)) return literal(spelled);
    return yaml_scalar("$(root)" + replace_all(spelled.substr(root_.size()), "$", "$$"));
  }

  static Strings each(const Strings& items, const auto& spell) {
    Strings spelled;
    for (const std::string& item : items) spelled.push_back(spell(item));
    return spelled;
  }

  void write_line(std::string_view indent, std::string_view key, std::string_view value) {
    yaml_.append(indent).append(key).append(": ").append(value).append("\n");
  }

  void write_list(std::string_view indent, std::string_view key, const Strings& items,
                  std::string_view anchor = {}) {
    if (items.empty()) return;
    const size_t line_start = yaml_.size();
    yaml_.append(indent).append(key).append(": ").append(anchor).append("[");
    const size_t margin = yaml_.size() - line_start;
    size_t column = margin;
    for (const std::string& item : items) {
      if (&item != items.data()) {
        const bool fits = column + item.size() + 3 <= columns;
        yaml_ += fits ? ", " : ",\n" + std::string(margin, ' ');
        column = fits ? column + 2 : margin;
      }
      yaml_ += item;
      column += item.size();
    }
    yaml_ += "]\n";
  }

  Strings paths(const Strings& spelled) const {
    return each(spelled, [&](const std::string& item) { return path(item); });
  }

  // A list that several targets repeat is written once, under a YAML anchor.
  void write_include_dirs(std::string_view indent, const Strings& folders) {
    const auto repeated = repeated_folders_.find(folders);
    if (repeated == repeated_folders_.end())
      return write_list(indent, "include_dirs", paths(folders));
    std::string& anchor = repeated->second;
    if (!anchor.empty()) return write_line(indent, "include_dirs", "*" + anchor);
    anchor = fmt::format("folders{}", ++anchor_count_);
    write_list(indent, "include_dirs", paths(folders), "&" + anchor + " ");
  }

  void find_repeats() {
    std::set<Strings> folder_lists;
    std::set<std::string_view> stems;
    for (const Group& group : groups_) {
      const Strings& folders = group.keys.include_dirs;
      if (folders.size() > 1 && !folder_lists.insert(folders).second) repeated_folders_[folders];
      for (const ForeignCompile* compile : group.compiles) {
        repeats_a_stem_ = !stems.insert(stem_of(compile->source)).second || repeats_a_stem_;
      }
    }
  }

  void write_keys(std::string_view indent, const Keys& keys) {
    for (const auto& [key, value] : keys.scalars) write_line(indent, key, literal(value));
    write_list(indent, "defines", each(keys.defines, literal));
    write_include_dirs(indent, keys.include_dirs);
    Strings flags;
    const auto word = [&](const std::string& text) {
      return text.starts_with('/') ? path(text) : literal(text);
    };
    for (const Strings& group : keys.flags) flags.push_back(join(each(group, word), ", "));
    write_list(indent, "flags", flags);
  }

  void write_top() {
    yaml_.append(adopted_project_mark)
        .append(", which writes it again whenever the build changes.\n")
        .append("# To keep or edit it, work on a copy.\nverbatim: true\n");
    std::map<Strings, size_t> uses;
    std::set<std::string> pools;
    for (const ForeignCompile* compile : text_.compiles) {
      ++uses[compile->command->settings.archs];
      if (build_.manifest.pools.contains(compile->pool)) pools.insert(compile->pool);
    }
    archs_ = std::ranges::max_element(uses, {}, [](const auto& use) { return use.second; })->first;
    write_list("", "archs", each(archs_, yaml_scalar));
    if (!root_.empty()) write_line("options:\n  ", "root", yaml_scalar(root_));
    if (!pools.empty()) yaml_ += "pools:\n";
    for (const std::string& pool : pools) {
      write_line("  ", yaml_scalar(pool), std::to_string(build_.manifest.pools.at(pool).depth));
    }
  }

  void write_target(const Group& group, size_t first) {
    constexpr std::string_view indent = "    ";
    const CompileSettings& settings = group.settings();
    speak_of(first, group.compiles.size());
    yaml_ += fmt::format("  {}:\n", yaml_scalar(group.name));
    write_line(indent, "kind", "host_object");
    write_line(indent, "per_source", "true");
    if (repeats_a_stem_) write_line(indent, "output", "$(name).dir/$(stem).o");
    if (settings.archs != archs_) write_list(indent, "archs", each(settings.archs, yaml_scalar));
    if (settings.rdc) write_line(indent, "rdc", "true");
    if (settings.rdc) write_line(indent, "device_link", "false");
    if (settings.compress) write_line(indent, "compress", "true");
    write_list(indent, "after", each(group.compiles[0]->after, literal));
    write_keys(indent, group.keys);
    yaml_.append(indent).append("sources:\n");
    for (size_t index = 0; index < group.compiles.size(); ++index) {
      speak_of(first + index, 1);
      write_source(group, *group.compiles[index], group.source_keys[index]);
    }
  }

  void write_source(const Group& group, const ForeignCompile& compile, const Keys& keys) {
    constexpr std::string_view indent = "        ";
    const bool is_bare = keys.empty() && compile.inputs.empty();
    yaml_.append(is_bare ? "      - " : "      - path: ").append(path(compile.source)).append("\n");
    write_keys(indent, keys);
    write_list(indent, "inputs", paths(compile.inputs));
    text_.objects += fmt::format("{}{}.o\n../{}\n", repeats_a_stem_ ? group.name + ".dir/" : "",
                                 stem_of(compile.source), object_in_folder(compile, build_));
  }

  const ForeignBuild& build_;
  std::vector<Group> groups_;
  ProjectText text_;
  std::string& yaml_ = text_.yaml;
  std::string root_;
  Strings archs_;
  // Each with its anchor, once it has one.
  std::map<Strings, std::string> repeated_folders_;
  int anchor_count_ = 0;
  bool repeats_a_stem_ = false;
};

}  // namespace

ProjectText project_text(ForeignBuild& build) { return ProjectWriter(build).write(); }

}  // namespace kgen
