#include "generator/report/pending_work.h"

#include "generator/ninja/step_arguments.h"
#include "generator/report/command_changes.h"
#include "generator/report/file_changes.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

constexpr const char* not_built = "not built yet";

void add_causes(Strings& causes, const Strings& more) {
  for (const std::string& cause : more) append_new(causes, cause);
}

class WorkFinder {
 public:
  WorkFinder(const Graph& graph, const Toolchain& toolchain, const Layout& layout)
      : toolchain_(toolchain),
        layout_(layout),
        commands_(toolchain, layout),
        files_(layout),
        makers_(makers_in(graph)) {}

  // Returns the causes for which the file may change. With a `lookup`, the file is needed only if
  // that step, for these causes, misses in the cache.
  Strings visit(const std::string& path, const Strings& lookup = {}) {
    const auto maker = makers_.find(path);
    if (maker == makers_.end()) return {};
    const Step& step = *maker->second;
    if (const auto [known, is_new] = seen_.try_emplace(&step); !is_new) return known->second;

    const std::optional<Record> record = Record::load(layout_, step.output);
    const Strings earlier = visit_inputs(step, record, lookup);
    PendingStep pending = examine(step, record, earlier);
    if (pending.causes.empty()) return {};
    if (!lookup.empty()) pending = {&step, Outlook::may_run, lookup};
    steps.push_back(pending);
    return seen_[&step] = pending.outlook == Outlook::only_starts ? Strings() : pending.causes;
  }

  std::vector<PendingStep> steps;

 private:
  bool is_asked_for(const Dyndep& dyndep, const std::string& path) const {
    return contains(try_read_file(layout_.absolute(dyndep.path)).value_or(""), file_name_of(path));
  }

  Strings visit_inputs(const Step& step, const std::optional<Record>& record,
                       const Strings& lookup) {
    const CacheRole& role = cache_role_of(step);
    Strings causes;
    if (role.dyndep != nullptr) {
      causes = visit(role.dyndep->writer->output);
      if (causes.empty() && !is_asked_for(*role.dyndep, step.inputs.at(0))) return {};
      add_causes(causes, visit(step.inputs.at(0), causes));
      return causes;
    }
    if (step.precompiled != nullptr && (role.precompiled_gate.empty() || !lookup.empty())) {
      visit(step.precompiled->output, lookup);
    }
    if (step.order_only_deps != nullptr) {
      for (const std::string& path : *step.order_only_deps) visit(path);
    }
    for (const Strings* paths : {&step.inputs, &step.also_reads}) {
      for (const std::string& path : *paths) add_causes(causes, visit(path, lookup));
    }
    for (const FileUse& made : record ? record->made : std::vector<FileUse>()) {
      add_causes(causes, visit(made.path, lookup));
    }
    return causes;
  }

  Strings causes_of_new_command(const Step& step, bool has_run, const Strings& earlier) const {
    const CommandChanges::Changes changes = commands_.of(step);
    if (!changes.causes.empty()) return changes.causes;
    if (!earlier.empty()) return earlier;
    if (changes.has_other_inputs) return {"the list of inputs changed"};
    return {has_run ? "the command changed" : not_built};
  }

  PendingStep examine(const Step& step, const std::optional<Record>& record,
                      const Strings& earlier) {
    if (!record || record->arguments != hash_of(arguments_of(step, toolchain_, layout_))) {
      return {&step, Outlook::runs, causes_of_new_command(step, record.has_value(), earlier)};
    }
    FileChanges::Changes changes = files_.of(*record);
    for (const FileUse& made : record->made) {
      const auto maker = makers_.find(made.path);
      if (maker != makers_.end() && visit(made.path).empty() && files_.has_changed(made)) {
        append_new(changes.causes, step_name(*maker->second) + " has run since");
      }
    }
    for (const std::string& path : step.also_writes) {
      if (!status_of(path)) append_new(changes.causes, std::string("an output was deleted"));
    }
    if (!changes.causes.empty()) return {&step, Outlook::runs, std::move(changes.causes)};
    if (changes.touched.empty()) return {&step, Outlook::may_run, earlier};
    Strings causes{files_.shown(changes.touched) + " was touched, but has the same content"};
    add_causes(causes, earlier);
    // kgen cannot vouch for what a user's command reads.
    const bool does_work = step.rule->is<CommandSpec>() || !earlier.empty();
    return {&step, does_work ? Outlook::runs : Outlook::only_starts, std::move(causes)};
  }

  const Toolchain& toolchain_;
  const Layout& layout_;
  CommandChanges commands_;
  FileChanges files_;
  std::unordered_map<std::string_view, const Step*> makers_;
  std::unordered_map<const Step*, Strings> seen_;
};

}  // namespace

std::vector<PendingStep> pending_work(const Strings& goals, const Graph& graph,
                                      const Toolchain& toolchain, const Layout& layout) {
  WorkFinder finder(graph, toolchain, layout);
  for (const std::string& goal : goals) finder.visit(goal);
  return std::move(finder.steps);
}

std::vector<CauseGroup> group_by_cause(const std::vector<PendingStep>& steps) {
  std::map<std::string_view, CauseGroup> by_cause;
  for (const PendingStep& pending : steps) {
    for (const std::string& cause : pending.causes) {
      CauseGroup& group = by_cause.try_emplace(cause, CauseGroup{cause}).first->second;
      (pending.outlook == Outlook::may_run ? group.may_run : group.will_run)
          .push_back(pending.step);
    }
  }
  std::vector<CauseGroup> groups;
  groups.reserve(by_cause.size());
  for (auto& [cause, group] : by_cause) groups.push_back(std::move(group));
  const auto order = [](const CauseGroup& group) {
    return std::pair<std::ptrdiff_t, std::string_view>(-std::ssize(group.will_run), group.cause);
  };
  std::ranges::sort(groups, {}, order);
  return groups;
}

}  // namespace kgen
