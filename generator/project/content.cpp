#include "generator/project/content.h"

#include <fmt/format.h>

#include <unordered_map>

#include "generator/deps/globs.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/tools/flags.h"

namespace kgen {
namespace {

// These are resolved elsewhere, or hold no setting.
bool is_structural(Key key) {
  return key == "if" || key == "unless" || key == "matrix" || key == "archs" || key == "output" ||
         key == "path" || key == "features" || key == "only_archs" || key == "skip_archs";
}

bool uses_stem(const Value& value) {
  return contains(value.text, "$(stem)") || contains(value.text, "$(Stem)") ||
         contains(value.text, "$(dir)");
}

class ContentBuilder {
 public:
  ContentBuilder(Scope& scope, Kind kind) : scope_(scope), kind_(kind) {}

  std::shared_ptr<Content> build(const std::vector<const Block*>& defaults) {
    for (const Block* block : defaults) gather(*block, before_entry_, true);
    gather(scope_.target, before_entry_, false);
    if (const Block* variant = scope_.resolution.variant) gather(*variant, after_entry_, true);
    if (!kept_) return nullptr;

    content_->settings = settings_with(nullptr);
    for (const Block* entry : entries_) add_sources(*entry);
    return content_;
  }

 private:
  Diagnostics& diagnostics() { return scope_.resolution.diagnostics; }

  // `is_general` blocks speak to every target, so what does not concern this one is dropped.
  void gather(const Block& block, std::vector<const Value*>& settings, bool is_general) {
    const bool has_archs = !is_general || is_among(kind_, kinds::compiled);
    if (has_archs && !passes_filters(block)) kept_ = false;
    for (const Value& value : block.values.items) {
      if (is_structural(value.key)) continue;
      if (!is_general || is_among(kind_, value.key->kinds)) settings.push_back(&value);
    }
    for (const Block& child : block.children) {
      if (child.key == "sources") entries_.push_back(&child);
      if (child.key == "public") export_values(child);
    }
    for (const Block& when : block.each("when")) {
      const std::optional<bool> holds = scope_.holds(when);
      if (holds == true) gather(when, settings, is_general);
      if (holds) continue;
      // Whatever some architecture compiles or waits for, the host pass does too.
      for (const Block& entry : when.each("sources")) entries_.push_back(&entry);
      for (const Value& dependency : when.values.each("deps")) settings.push_back(&dependency);
    }
  }

  void export_values(const Block& block) {
    for (const Value& value : block.values.items) {
      add(value, content_->exported);
      before_entry_.push_back(&value);
    }
  }

  bool passes_filters(const Block& block) {
    const ArchTable& table = *scope_.resolution.project.arch_table;
    bool has_only = false;
    bool wanted = false;
    bool skipped = false;
    for (const Value& written : block.values.items) {
      if (written.key != "only_archs" && written.key != "skip_archs") continue;
      scope_.consulted_arch = true;
      const std::optional<Value> pattern = scope_.expand(written);
      if (!pattern) continue;
      if (scope_.arch == nullptr) {
        table.check_pattern(*pattern);
        continue;
      }
      has_only = has_only || written.key == "only_archs";
      if (table.matches(*pattern, *scope_.arch)) {
        (written.key == "only_archs" ? wanted : skipped) = true;
      }
    }
    return (wanted || !has_only) && !skipped;
  }

  // Tools run in Ninja's folder, but `-Iinclude` should mean the same under any `-B`.
  void anchor_path(Value& flag, const Values& earlier) const {
    if (scope_.resolution.project.verbatim) return;
    const Value* previous = earlier.items.empty() ? nullptr : &earlier.items.back();
    const bool follows_flag = previous != nullptr && previous->key == flag.key;
    const std::optional<size_t> start =
        start_of_path(follows_flag ? std::string_view(previous->text) : "", flag.text);
    if (!start || *start == flag.text.size()) return;
    const std::string path =
        join_path(scope_.resolution.description.folder_of(flag.where), flag.text.substr(*start));
    // `-Wl,` would split the path at a comma.
    if (!status_of(path) || (flag.text.starts_with("-Wl,") && contains(path, ","))) return;
    flag.text.replace(*start, std::string::npos, path);
  }

  void add(const Value& written, Values& values) {
    std::optional<Value> value = scope_.expand(written);
    if (!value) return;
    if (value->key->shape == Shape::arguments && value->key != "run") anchor_path(*value, values);
    if (value->key != "inputs") return values.items.push_back(std::move(*value));
    for (std::string& file : files_of(*value)) {
      values.items.push_back({value->key, std::move(file), value->where, value->place});
    }
  }

  std::shared_ptr<const Values> settings_with(const Block* entry) {
    auto values = std::make_shared<Values>();
    const auto take = [&](const Value& value) {
      const bool is_for_sources = uses_stem(value) && is_among(kind_, kinds::compiled);
      varies_by_source_ = varies_by_source_ || (is_for_sources && entry == nullptr);
      if (!is_for_sources || entry != nullptr) add(value, *values);
    };
    for (const Value* value : before_entry_) take(*value);
    if (entry != nullptr) {
      for (const Value& value : entry->values.items) {
        if (!is_structural(value.key)) take(value);
      }
    }
    for (const Value* value : after_entry_) take(*value);
    return values;
  }

  Strings files_of(const Value& path) {
    Project& project = scope_.resolution.project;
    if (!is_glob(path.text)) return {path.text};
    if (is_inside(path.text, project.build_dir) &&
        !is_inside(project.source_dir, project.build_dir)) {
      diagnostics().error(path.where, "a glob cannot see files that the build has yet to make",
                          "name the target that makes them under 'deps'");
      return {};
    }
    Strings files = expand_glob(path.text, project.build_dir);
    if (files.empty()) {
      diagnostics().error(
          path.where,
          fmt::format("no file matches '{}'", relative_path(path.text, project.source_dir)),
          "a path is relative to the file that holds it");
    }
    return files;
  }

  void add_sources(const Block& entry) {
    if (entry.values.find("path") == nullptr) {
      return diagnostics().error(entry.where, "this source entry has no 'path'",
                                 "add 'path: FILE'");
    }
    const bool is_wanted = passes_filters(entry);
    const bool has_settings =
        varies_by_source_ || std::ranges::any_of(entry.values.items, [](const Value& value) {
          return !is_structural(value.key);
        });
    for (const Value& written : entry.values.each("path")) {
      const std::optional<Value> path = scope_.expand(written);
      // A filter may drop an architecture because its file does not exist.
      if (!path || (!is_wanted && is_glob(path->text) && contains(written.text, "$("))) continue;
      for (std::string& file : files_of(*path)) {
        Source source{
            .path = std::move(file), .where = path->where, .settings = content_->settings};
        source.from_glob = source.path != path->text;
        scope_.resolution.spend(sizeof source + source.path.size(), source.where);
        if (has_settings && is_wanted) {
          scope_.source = source.path;
          source.settings = settings_with(&entry);
          scope_.source.clear();
        }
        source.language = language_for(source);
        admit(std::move(source), is_wanted, entry.values.items.size() > 1);
      }
    }
  }

  Language language_for(const Source& source) const {
    if (kind_ == Kind::embed) return Language::data;
    const Language by_extension = language_of_file(source.path);
    const Value* chosen = source.settings->find("language");
    // A target's `language` is for its text files.
    const bool is_binary = !is_compiled(by_extension) && by_extension != Language::data;
    const bool is_bitcode = extension_of(source.path) == ".bc";
    if (chosen == nullptr || ((is_binary || is_bitcode) && chosen->place != places::source)) {
      return by_extension;
    }
    return language_named(chosen->text);
  }

  // Of the entries that match one file, the most specific wins: one with settings over a bare one,
  // and a name over a glob. Two names that both have settings are two compiles.
  void admit(Source source, bool is_wanted, bool is_detailed) {
    constexpr int detailed_name = 3;
    const int rank = (is_detailed ? 2 : 0) + (source.from_glob ? 0 : 1);
    const auto [seen, is_new] = ranks_.emplace(source.path, rank);
    const auto is_same = [&](const Source& other) { return other.path == source.path; };
    if (!is_new && rank < seen->second) return;
    if (!is_new && rank > seen->second) std::erase_if(content_->sources, is_same);
    if (!is_new && rank != detailed_name && std::ranges::any_of(content_->sources, is_same)) return;
    seen->second = rank;
    if (is_wanted) content_->sources.push_back(std::move(source));
  }

  Scope& scope_;
  Kind kind_;
  std::shared_ptr<Content> content_ = std::make_shared<Content>();
  std::vector<const Value*> before_entry_;
  std::vector<const Value*> after_entry_;
  std::vector<const Block*> entries_;
  std::unordered_map<std::string, int> ranks_;
  bool kept_ = true;
  bool varies_by_source_ = false;
};

}  // namespace

std::shared_ptr<Content> resolve_content(Scope& scope, Kind kind,
                                         const std::vector<const Block*>& defaults) {
  return ContentBuilder(scope, kind).build(defaults);
}

}  // namespace kgen
