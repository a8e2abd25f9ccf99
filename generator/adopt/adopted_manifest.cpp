#include "generator/adopt/adopted_manifest.h"

#include <fmt/format.h>

#include <unordered_set>

#include "generator/build_dir/adopted_paths.h"
#include "generator/ninja/manifest.h"
#include "generator/ninja/syntax.h"

namespace kgen {
namespace {

// What Ninja builds when a manifest has no `default`: each output that no edge takes in.
Strings root_goals(const ninja::Manifest& manifest) {
  std::unordered_set<std::string_view> taken;
  for (const ninja::Edge& edge : manifest.edges) {
    for (const Strings* inputs : {&edge.inputs, &edge.implicit, &edge.order_only}) {
      taken.insert(inputs->begin(), inputs->end());
    }
  }
  Strings goals;
  for (const ninja::Edge& edge : manifest.edges) {
    for (const Strings* outputs : {&edge.outputs, &edge.implicit_outputs}) {
      std::ranges::copy_if(*outputs, std::back_inserter(goals),
                           [&](const std::string& output) { return !taken.contains(output); });
    }
  }
  return goals;
}

// The other generator may rewrite its files before Ninja next loads these, so they name none of
// them: an included file is spliced in, and a subninja is copied.
class ManifestCopier {
 public:
  ManifestCopier(const ForeignBuild& build, const AdoptedManifestOptions& options)
      : build_(build), manifest_(build.manifest), options_(options) {}

  std::map<std::string, std::string> copy() {
    std::string text = fmt::format("{} from {}. `kgen adopt` writes it again.\n", manifest_mark,
                                   manifest_.files[0].path);
    ninja::Writer writer(text, 0);
    write_check(writer);
    if (remove_adopted_edges()) {
      // First, since it declares the pools that both builds use.
      writer.subninja(own_manifest_);
      extend_clean(writer);
    }
    for (const ninja::Inclusion& inclusion : manifest_.inclusions) {
      edits_[inclusion.extent.file][inclusion.extent.begin] = {inclusion.extent.end, "",
                                                               &inclusion};
    }
    append_file(0, text);
    if (const Strings goals = manifest_.has_default ? Strings() : root_goals(manifest_);
        !goals.empty()) {
      writer.default_(goals);
    }
    files_[adopted_manifest(options_.folder)] = std::move(text);
    return std::move(files_);
  }

 private:
  struct Edit {
    size_t end = 0;
    std::string text;
    const ninja::Inclusion* inclusion = nullptr;
  };

  void replace(const ninja::Extent& extent, std::string text) {
    edits_[extent.file][extent.begin] = {extent.end, std::move(text)};
  }

  void write_check(ninja::Writer& writer) const {
    const std::string always = state::adopting.in(options_.folder);
    writer.rule("kgen_adopt", {"exec " + ninja::escape_arguments(options_.check).text},
                {.description = {"$label"}, .generator = true, .restat = true});
    writer.build(Strings{always}, "phony");
    // The other generator runs first, if it must.
    writer.build(Strings{adopted_manifest(options_.folder)}, "kgen_adopt", {},
                 {.implicit = Strings{manifest_.files[0].path, always},
                  .variables = {{"label", ninja::escape(check_label)}}});
  }

  // Returns whether there are any.
  bool remove_adopted_edges() {
    for (const ForeignCompile& compile : build_.compiles) {
      if (!compile.obstacle.empty()) continue;
      std::string alias;
      // To Ninja, another spelling of a path is another file.
      if (const std::string own = object_in_folder(compile, build_); own != compile.object) {
        ninja::Writer(alias, 0).build(Strings{compile.object}, "phony", Strings{own});
      }
      replace(compile.edge->extent, std::move(alias));
      const auto pool = manifest_.pools.find(compile.pool);
      if (pool != manifest_.pools.end()) replace(pool->second.extent, "");
    }
    return !edits_.empty();
  }

  void extend_clean(ninja::Writer& writer) {
    const ninja::Edge* clean = manifest_.maker_of("clean");
    if (clean == nullptr) return;
    const std::string cleaning = state::cleaning.in(options_.folder);
    writer.rule("kgen_clean",
                ninja::escape_arguments({options_.ninja, "-f", own_manifest_, "-t", "clean"}),
                {.description = {"$label"}});
    writer.build(Strings{cleaning}, "kgen_clean", {},
                 {.variables = {{"label", {"KGEN cleaning"}}}});
    replace({clean->extent.file, clean->end_of_inputs, clean->end_of_inputs},
            fmt::format(" {}{} ", clean->order_only.empty() ? "|| " : "",
                        ninja::escape_path(cleaning)));
  }

  void append_file(size_t file, std::string& text) {
    const std::string_view original = manifest_.files[file].text;
    size_t copied = 0;
    for (const auto& [begin, edit] : edits_[file]) {
      text.append(original.substr(copied, begin - copied)).append(edit.text);
      copied = edit.end;
      if (edit.inclusion == nullptr) continue;
      const size_t inner = edit.inclusion->included;
      if (edit.inclusion->has_own_scope) {
        const std::string path =
            fmt::format("{}{}.ninja", state::adopted_manifests.in(options_.folder), inner);
        append_file(inner, files_[path]);
        ninja::Writer(text, 0).subninja(path);
      } else {
        append_file(inner, text);
      }
    }
    text.append(original.substr(copied)).append("\n");
  }

  const ForeignBuild& build_;
  const ninja::Manifest& manifest_;
  const AdoptedManifestOptions& options_;
  std::string own_manifest_ = options_.folder + "/build.ninja";
  // By file, then by where they begin.
  std::map<size_t, std::map<size_t, Edit>> edits_;
  std::map<std::string, std::string> files_;
};

}  // namespace

std::map<std::string, std::string> adopted_manifests(const ForeignBuild& build,
                                                     const AdoptedManifestOptions& options) {
  return ManifestCopier(build, options).copy();
}

}  // namespace kgen
