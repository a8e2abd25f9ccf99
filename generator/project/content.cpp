#include "generator/project/content.h"

#include <fmt/format.h>

#include "generator/deps/globs.h"
#include "generator/project/listed_paths.h"
#include "generator/project/source_language.h"
#include "generator/project/source_list.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/tools/flags.h"

namespace kgen {
namespace {

// These are resolved elsewhere, or hold no setting.
bool is_structural(Key key) {
  return key == "if" || key == "unless" || key == "matrix" || key == "archs" || key == "output" ||
         key == "path" || key == "features" || key == "only_archs" || key == "skip_archs" ||
         key == "skip_sources";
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
    export_packages();
    for (const Value* written : skipped_) {
      for (const Value& path : scope_.expand_items(*written)) {
        append(content_->skipped_paths, paths_to_skip(path, scope_.resolution));
      }
    }
    sort_unique(content_->skipped_paths);
    SourceList list;
    for (const SourceEntry& entry : entries_) match_files(entry, list);
    for (SourceMatch& match : list.matches()) {
      if (match.is_wanted()) add_source(match);
    }
    return content_;
  }

 private:
  Diagnostics& diagnostics() { return scope_.resolution.diagnostics; }

  // `is_general` blocks speak to every target, so what does not concern this one is dropped.
  void gather(const Block& block, std::vector<const Value*>& settings, bool is_general) {
    const bool has_archs = !is_general || is_among(kind_, kinds::compiled);
    if (has_archs && !passes_filters(block)) kept_ = false;
    for (const Value& value : block.values.items) {
      if (value.key == "skip_sources") skipped_.push_back(&value);
      if (is_structural(value.key)) continue;
      if (!is_general || is_among(kind_, value.key->kinds)) settings.push_back(&value);
    }
    for (const Block& child : block.children) {
      if (child.key == "sources") entries_.push_back({&child});
      if (child.key == "public") export_values(child);
    }
    for (const Block& when : block.each("when")) {
      const std::optional<bool> holds = scope_.holds(when);
      if (holds == true) gather(when, settings, is_general);
      if (holds) continue;
      // Whatever some architecture compiles or waits for, the host pass does too.
      for (const Block& entry : when.each("sources")) {
        entries_.push_back({.block = &entry, .is_undecided = true});
      }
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
      for (const Value& pattern : scope_.expand_items(written)) {
        if (scope_.arch == nullptr) {
          table.check_pattern(pattern);
          continue;
        }
        has_only = has_only || written.key == "only_archs";
        if (table.matches(pattern, *scope_.arch)) {
          (written.key == "only_archs" ? wanted : skipped) = true;
        }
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
    if (written.key == "rpath") {
      if (is_among(kind_, kinds::loaded)) start_run_path(written, values);
      if (written.text.empty()) return;
    }
    for (Value& value : scope_.expand_items(written)) {
      if (value.key->shape == Shape::arguments && value.key != "run") anchor_path(value, values);
      if (value.key == "pkg_config") add_package(value, values);
      if (value.key != "inputs") {
        values.items.push_back(std::move(value));
        continue;
      }
      for (std::string& file : files_at(value, scope_.resolution)) {
        values.items.push_back({value.key, std::move(file), value.where, value.place});
      }
    }
  }

  // `[]` drops the folders so far. An item without text says that the key is set, even to a list
  // option that is empty.
  static void start_run_path(const Value& written, Values& values) {
    if (written.text.empty()) {
      std::erase_if(values.items, [](const Value& value) { return value.key == "rpath"; });
    }
    values.items.push_back({written.key, "", written.where, written.place});
  }

  void add_package(const Value& request, Values& values) {
    const Package& package = scope_.resolution.pkg_config.find(request.text);
    if (!scope_.missing.problem) scope_.missing = {package.problem, request.where};
    for (Value value : package.settings) {
      if (!is_among(kind_, value.key->kinds)) continue;
      if (value.text.starts_with('/')) note_outer_path(scope_.resolution.project, value.text, true);
      value.where = request.where;
      value.place = request.place;
      values.items.push_back(std::move(value));
    }
  }

  // A dependent includes the target's headers, and so the packages'.
  void export_packages() {
    for (const Value& request : content_->settings->each("pkg_config")) {
      Values values;
      add_package(request, values);
      std::ranges::copy_if(
          values.items, std::back_inserter(content_->exported.items),
          [](const Value& value) { return (value.key->places & places::exported) != 0; });
    }
  }

  std::shared_ptr<const Values> settings_with(const SourceMatch* match) {
    auto values = std::make_shared<Values>();
    const auto take = [&](const Value& value) {
      const bool is_for_sources = uses_stem(value) && is_among(kind_, kinds::compiled);
      varies_by_source_ = varies_by_source_ || (is_for_sources && match == nullptr);
      if (!is_for_sources || match != nullptr) add(value, *values);
    };
    for (const Value* value : before_entry_) take(*value);
    for (const SourceEntry& entry :
         match != nullptr ? match->entries : std::vector<SourceEntry>()) {
      for (const Value& value : entry.block->values.items) {
        if (!is_structural(value.key)) take(value);
      }
    }
    for (const Value* value : after_entry_) take(*value);
    return values;
  }

  void match_files(SourceEntry entry, SourceList& list) {
    const Block& block = *entry.block;
    if (block.values.find("path") == nullptr) {
      return diagnostics().error(block.where, "this source entry has no 'path'",
                                 "add 'path: FILE'");
    }
    entry.is_wanted = passes_filters(block);
    for (const Value& written : block.values.each("path")) {
      for (const Value& path : scope_.expand_items(written)) {
        // A filter may drop an architecture because its file does not exist.
        if (!entry.is_wanted && is_glob(path.text) && contains(written.text, "$(")) continue;
        Strings files = files_at(path, scope_.resolution);
        if (kind_ == Kind::files) files = with_folders_opened(files, scope_.resolution.project);
        for (std::string& file : files) {
          scope_.resolution.spend(sizeof(Source) + file.size(), path.where);
          const bool from_glob = file != path.text;
          if (!content_->skips(file)) list.add({std::move(file), path.where, from_glob, {entry}});
        }
      }
    }
  }

  void add_source(const SourceMatch& match) {
    Source source{.path = match.path,
                  .where = match.where,
                  .from_glob = match.from_glob,
                  .settings = content_->settings};
    const auto has_settings = [](const SourceEntry& entry) {
      return !std::ranges::all_of(entry.block->values.items, is_structural, &Value::key);
    };
    if (varies_by_source_ || std::ranges::any_of(match.entries, has_settings)) {
      scope_.source = source.path;
      source.settings = settings_with(&match);
      scope_.source.clear();
    }
    choose_language(source, kind_);
    content_->sources.push_back(std::move(source));
  }

  Scope& scope_;
  Kind kind_;
  std::shared_ptr<Content> content_ = std::make_shared<Content>();
  std::vector<const Value*> before_entry_;
  std::vector<const Value*> after_entry_;
  std::vector<SourceEntry> entries_;
  std::vector<const Value*> skipped_;
  bool kept_ = true;
  bool varies_by_source_ = false;
};

}  // namespace

std::shared_ptr<Content> resolve_content(Scope& scope, Kind kind,
                                         const std::vector<const Block*>& defaults) {
  return ContentBuilder(scope, kind).build(defaults);
}

}  // namespace kgen
