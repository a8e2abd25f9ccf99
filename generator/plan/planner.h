// What the planners of all kinds share.
#pragma once

#include <map>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "generator/graph/graph_builder.h"
#include "generator/pch/plan.h"
#include "generator/plan/host_parts.h"
#include "generator/plan/plan.h"
#include "rules/tools/foreign_ir.h"
#include "rules/tools/plain_call.h"

namespace kgen {

// Ends the planning of one target.
struct Unplannable {
  Diagnostic diagnostic;
  // An `optional` target is skipped for this.
  bool lacks_tool = false;
};

[[noreturn]] void refuse(Location where, std::string message, std::string hint);

// What a target gets from its dependencies, for one architecture or apart from any.
struct Inherited {
  const Values* settings = nullptr;
  const Strings* order_only_deps = nullptr;
  std::vector<Module> libraries;
  std::vector<const Source*> sources;
};

// What a planned target offers its dependents.
struct Products {
  // Its place in Graph::artifacts.
  size_t first_artifact = 0;
  size_t artifact_count = 0;
  std::map<const Arch*, std::vector<Module>> modules;
  // By the architecture of a `per_arch` output, else under null.
  std::map<const Arch*, HostParts> host;
  std::map<const Arch*, Inherited> inherited;
  std::string skipped;
  bool lacks_tool = false;
};

class Planner : public GraphBuilder {
 public:
  Planner(const Project& project, const Toolchain& toolchain, const Layout& layout,
          const PlanOptions& options);

  const PlanOptions& options;
  // Whether compiles get nothing that the project does not write.
  const bool verbatim = project.verbatim;
  ShortcutPlanner shortcuts{*this};
  // Why no compile of the build can use a precompiled header, if so.
  std::string shortcut_obstacle;
  // Reported once every target is planned.
  std::vector<Diagnostic> warnings;

  void begin(const Target& target);
  // Takes back what was added since `begin`.
  void abandon();
  const Target& target() const { return *target_; }
  bool is_reference() const { return !options.reference_folder.empty(); }
  bool is_described() const { return target_->name == options.described; }
  Products& products(const Target& target) { return products_[&target]; }
  std::span<const Artifact> artifacts_of(const Target& target);

  // Refuses a recipe whose tools are missing.
  const Rule* rule(Rule rule);
  void require(const std::optional<Problem>& problem, Location where = {}) const;
  // Adds a step of the present target and returns its output. One without an output gets a path,
  // and is shared with any step that is equal.
  const std::string& add(Step step);
  // Has the step that was added last write `output` in place of `intermediate`. Returns false if
  // another step makes that file.
  bool redirect_last_step(const std::string& intermediate, const std::string& output);
  // A step with the present target's name and pool.
  template <typename Spec>
  Step step(Spec spec, Recipe recipe, Strings inputs, const Arch* arch, std::string output = {}) {
    return step(rule(Rule::of(std::move(spec), std::move(recipe))), std::move(inputs), arch,
                std::move(output));
  }
  Step step(Recipe recipe, Strings inputs, const Arch* arch, std::string output = {}) {
    return step(ToolSpec(), std::move(recipe), std::move(inputs), arch, std::move(output));
  }
  Step step(const Rule* rule, Strings inputs, const Arch* arch, std::string output = {});
  void add_artifact(const Output& output, std::vector<ArchFile> code_objects = {});
  // A path for an intermediate that must have this name, on the way to `output`.
  std::string intermediate(const std::string& output, const std::string& name) const;

  // An absolute path as commands spell it.
  std::string path(const std::string& absolute, Location where);
  // The same for a file that Ninja is to know.
  std::string file(const std::string& absolute, Location where);
  Strings paths(const Values& settings, Key key);
  std::string path(const Output& output) const;
  // The same in every checkout.
  std::string portable(const std::string& text, bool is_path) const;
  // The portable path of a source, until the next call.
  const std::string& label_of(const Source& source);
  const Strings& prefix_maps() const { return prefix_maps_; }

  using CompilationKey = std::tuple<const Source*, const Values*, const Arch*, int, std::string>;
  // Of the present target.
  std::map<CompilationKey, const Compilation*> compilations;
  std::map<std::pair<const Values*, size_t>, const Rule*> link_rules;
  // By whether they are the host's.
  std::map<std::pair<const Values*, bool>, bool> known_flags;
  // By the hash of their shape.
  std::unordered_map<Hash, PlainCall> plain_calls;
  // By path, so that each file is read once.
  std::map<std::string, ForeignIr> foreign_ir;
  PrebuiltFiles prebuilt_files;
  std::map<std::string, std::optional<std::vector<TargetId>>> prebuilt_ids;

 private:
  bool is_fixed(const std::string& absolute) const;

  const Target* target_ = nullptr;
  size_t first_step_ = 0;
  std::string labelled_path_;
  std::string label_;
  std::string objects_folder_;
  std::string build_prefix_;
  Strings prefix_maps_;
  std::unordered_set<std::string_view> aliases_;

  std::unordered_map<Hash, size_t> shared_steps_;
  std::unordered_map<const Target*, Products> products_;
};

}  // namespace kgen
