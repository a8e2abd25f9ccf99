#include "generator/plan/inherit.h"

#include <fmt/format.h>

#include "generator/project/source_language.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

bool generates(const Target& target) { return is_among(target.kind, kinds::generating); }

bool fits(const Output& output, const Arch* arch) {
  return arch == nullptr || output.arch == nullptr || output.arch == arch;
}

// The dependencies whose outputs a compiled target links, takes in or waits for.
KindSet usable_by(Kind kind) {
  return info_of(kind).takes | kinds_of(Kind::bitcode) | kinds::generating | kinds::llvm;
}

// From the build folder. A configured header is included as it will be once it is installed.
Strings include_folders(const Target& maker, const Output& header) {
  const std::string_view own = parent_of(header.path);
  if (maker.kind != Kind::configure) return {std::string(own)};
  for (std::string_view folder = own; !folder.empty(); folder = parent_of(folder)) {
    if (file_name_of(folder) == "include") return {std::string(folder)};
  }
  return {std::string(own), ""};
}

class Gatherer {
 public:
  Gatherer(Planner& planner, const Target& target, const Arch* arch)
      : planner_(planner), target_(target), arch_(arch), content_(*target.content_for(arch)) {}

  Inherited gather() {
    for (const Dependency& dependency : content_.deps) take(dependency);
    // The plain build of `kgen verify` has no parent, and follows the real one.
    if (!planner_.is_reference()) {
      for (const Value& goal : content_.settings->each("after")) wait_for(goal.text);
    }
    Graph& graph = planner_.graph;
    if (!settings_.items.empty()) {
      result_.settings = &graph.inherited_settings.emplace_back(std::move(settings_));
    }
    if (!order_only_deps_.empty())
      result_.order_only_deps = &graph.order_only_lists.emplace_back(std::move(order_only_deps_));
    return std::move(result_);
  }

 private:
  void take(const Dependency& dependency) {
    const Target& other = *dependency.target;
    const bool compiles = is_among(target_.kind, kinds::compiled);
    if (compiles && dependency.named && (other.kind == Kind::bitcode || generates(other))) {
      require_arch(planner_, dependency, arch_);
    }
    if (compiles && dependency.named) refuse_if_idle(dependency);
    if (!planner_.products(other).skipped.empty()) return;
    const Arch* arch = other.content_for(arch_) != nullptr ? arch_ : nullptr;
    const Inherited& deeper = inherited_by(planner_, other, arch);
    if (generates(other)) {
      take_generated(dependency);
    } else if (deeper.order_only_deps != nullptr && dependency.named) {
      for (const std::string& file : *deeper.order_only_deps) wait_for(file);
    }
    if (!dependency.named) return;

    for (const Value& value : other.content_for(arch)->exported.items) add_setting(value);
    if (deeper.settings != nullptr) {
      for (const Value& value : deeper.settings->items) add_setting(value);
    }
    if (other.kind != Kind::bitcode || arch_ == nullptr) return;
    for (const Module& module : planner_.products(other).modules[arch_]) {
      append_new(result_.libraries, module);
    }
  }

  // A dependency of which nothing arrives would show only as a missing kernel or symbol.
  void refuse_if_idle(const Dependency& dependency) const {
    const Target& other = *dependency.target;
    const auto has_public = [](const Slice& slice) {
      return !slice.content->exported.items.empty();
    };
    if (is_among(other.kind, usable_by(target_.kind)) || !other.common->deps.empty() ||
        !other.common->exported.items.empty() || std::ranges::any_of(other.slices, has_public)) {
      return;
    }
    refuse(dependency.where,
           fmt::format("a target of kind {} takes nothing from '{}', of kind {}",
                       kind_name(target_.kind), other.name, kind_name(other.kind)),
           "to link its device code, make it a 'bitcode' target; to carry its file, 'embed' it");
  }

  void take_generated(const Dependency& dependency) {
    const Target& other = *dependency.target;
    const std::string& build_dir = planner_.project.build_dir;
    const bool takes_sources =
        dependency.named && !names_an_output_of(other) &&
        is_among(target_.kind, other.kind == Kind::embed ? kinds::host : kinds::compiled) &&
        !target_.settings().is_on("per_source");
    // Linked code cannot join sources, which may want such a file as data.
    const bool repacks = content_.sources.empty() &&
                         is_among(target_.kind, kinds_of(Kind::code_object, Kind::bundle));
    for (const Artifact& artifact : planner_.artifacts_of(other)) {
      const Output& output = *artifact.output;
      // The host pass sees no architecture, so it must not change when one is added.
      if (!fits(output, arch_) || (arch_ == nullptr && output.arch != nullptr)) continue;
      wait_for(artifact.path);
      const std::string path = join_path(build_dir, output.path);
      const Language language = language_of_file(output.path);
      if (language == Language::data && dependency.named) {
        for (const std::string& folder : include_folders(other, output)) {
          add_setting(
              {"include_dirs", normal_path(join_path(build_dir, folder)), dependency.where});
        }
      } else if (takes_sources && language <= (repacks ? Language::bundle : Language::object)) {
        Source& source = planner_.graph.generated_sources.emplace_back(
            Source{path, language, dependency.where, false, content_.settings});
        if (language == Language::assembly) choose_language(source, target_.kind);
        result_.sources.push_back(&source);
      }
    }
  }

  // Then the target has said which of the generated files are its sources.
  bool names_an_output_of(const Target& other) const {
    const Strings inputs = content_.settings->texts("inputs");
    return std::ranges::any_of(other.outputs, [&](const Output& output) {
      const std::string path = join_path(planner_.project.build_dir, output.path);
      return language_of_file(output.path) != Language::data &&
             (has(inputs, path) ||
              std::ranges::find(content_.sources, path, &Source::path) != content_.sources.end());
    });
  }

  void wait_for(const std::string& file) {
    if (waited_.insert(hash_of(file)).second) order_only_deps_.push_back(file);
  }

  void add_setting(const Value& value) {
    if (added_.insert(hash_of(value.text, hash_of(value.key->name))).second) {
      settings_.items.push_back(value);
    }
  }

  Planner& planner_;
  const Target& target_;
  const Arch* arch_;
  const Content& content_;
  Inherited result_;
  Values settings_;
  Strings order_only_deps_;
  std::unordered_set<Hash> waited_;
  std::unordered_set<Hash> added_;
};

// For an architecture that the target was not resolved for.
bool passes_filters(const Planner& planner, const Arch& arch) {
  const Target& target = planner.target();
  const auto matches = [&](const Value& pattern) {
    return planner.project.arch_table->matches(pattern, arch);
  };
  const Values& filters = target.block->values;
  return !target.has_fixed_archs && std::ranges::none_of(filters.each("skip_archs"), matches) &&
         (filters.find("only_archs") == nullptr ||
          std::ranges::any_of(filters.each("only_archs"), matches));
}

}  // namespace

const Inherited& inherited_by(Planner& planner, const Target& target, const Arch* arch) {
  static const Inherited nothing;
  const Content& content = *target.content_for(arch);
  if (content.deps.empty() && content.settings->find("after") == nullptr) return nothing;
  std::map<const Arch*, Inherited>& known = planner.products(target).inherited;
  const auto found = known.find(arch);
  if (found != known.end()) return found->second;
  return known[arch] = Gatherer(planner, target, arch).gather();
}

bool is_made(const Planner& planner, const std::string& path) {
  const std::string& build_dir = planner.project.build_dir;
  if (!is_inside(path, build_dir)) return false;
  const std::string inner = relative_path(path, build_dir);
  return std::ranges::any_of(planner.graph.artifacts, [&](const Artifact& artifact) {
    return artifact.output->path == inner;
  });
}

void require_arch(Planner& planner, const Dependency& dependency, const Arch* arch) {
  if (arch == nullptr) return;
  const Target& other = *dependency.target;
  const Products& products = planner.products(other);
  if (products.lacks_tool) {
    planner.require(Problem{fmt::format("'{}' is skipped: {}", other.name, products.skipped),
                            "install the missing tool, or set 'optional: true' here too"},
                    dependency.where);
  }
  const bool spans_all = generates(other) && !other.is_per_arch();
  if (products.skipped.empty() && (spans_all || other.content_for(arch) != nullptr)) return;
  throw Unplannable{
      {.where = dependency.where,
       .message = fmt::format("'{}' is not built for {}, which '{}' needs", other.name, arch->text,
                              planner.target().name),
       .hint = "give both the same architectures, or put the dependency in a 'when' block",
       .related = other.where,
       .related_message = "it is declared here"}};
}

std::vector<Artifact> collect_artifacts(Planner& planner, const Arch* only) {
  const Target& target = planner.target();
  const auto takes = [&](const Dependency& dependency, const Arch* arch) {
    const Content* content = target.content_for(arch);
    if (content == nullptr) {
      return !has(planner.project.selection, arch) && passes_filters(planner, *arch);
    }
    return std::ranges::find(content->deps, dependency.target, &Dependency::target) !=
           content->deps.end();
  };
  std::vector<Artifact> artifacts;
  for (const Dependency& dependency : target.content_for(only)->deps) {
    if (!dependency.named) continue;
    for (const Artifact& artifact : planner.artifacts_of(*dependency.target)) {
      if (fits(*artifact.output, only) && takes(dependency, artifact.output->arch)) {
        artifacts.push_back(artifact);
      }
    }
  }
  return artifacts;
}

}  // namespace kgen
