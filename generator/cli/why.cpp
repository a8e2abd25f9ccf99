// kgen why
#include <fmt/format.h>

#include <ranges>

#include "generator/adopt/adoption_record.h"
#include "generator/build_dir/adopted_paths.h"
#include "generator/cli/commands.h"
#include "generator/cli/saved_options.h"
#include "generator/cli/session.h"
#include "generator/graph/parts.h"
#include "generator/graph/source_steps.h"
#include "generator/report/json.h"
#include "generator/report/pending_work.h"
#include "generator/report/source_lookup.h"
#include "generator/report/wording.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

// What the manifest's alias of that name builds; nothing when there is none.
std::optional<Strings> files_of_alias(const std::string& name, const Session& session) {
  std::optional<Strings> files;
  const auto add = [&](const std::string& path) {
    (files ? *files : files.emplace()).push_back(path);
  };
  for (const Artifact& artifact : session.graph.artifacts) {
    const Arch* arch = artifact.output->arch;
    if (name == "all" || name == artifact.target->name ||
        (arch != nullptr && names_arch(name, *arch)) ||
        (name == "install" && !artifact.output->install_path.empty())) {
      add(artifact.path);
    }
    for (const ArchFile& file : artifact.code_objects) {
      if (names_arch(name, *file.arch)) add(file.path);
    }
  }
  for (const Part& part : parts_of(session.graph)) {
    if (name == (part.artifact->target->has_fixed_archs ? fixed_parts_alias : parts_alias)) {
      add(std::string(part.path));
    }
  }
  for (const Target& target : session.project.targets) {
    if (target.name != name) continue;
    if (!files) return Strings();
    // Building a host target also builds what it loads at run time.
    for (const Dependency& dependency : target.common->deps) {
      if (is_among(target.kind, kinds::host) && dependency.named &&
          !is_among(dependency.target->kind, kinds::host)) {
        append(*files, *files_of_alias(dependency.target->name, session));
      }
    }
  }
  return files || !std::ranges::count(fixed_aliases, name) ? files : Strings();
}

Strings files_of_goal(std::string goal, const Session& session) {
  const Layout& layout = session.layout;
  if (std::optional<Strings> files = files_of_alias(goal, session)) return *files;
  const Strings places{real_path(goal), layout.absolute(goal),
                       layout.absolute(layout.in_build(goal))};
  for (const Step& step : session.graph.steps) {
    Strings outputs = step.also_writes;
    outputs.push_back(step.output);
    for (const std::string& path : outputs) {
      if (has(places, layout.absolute(path))) return {path};
    }
  }
  if (goal.ends_with('^')) goal.pop_back();
  if (const std::optional<NamedSource> named = find_source(session.project, goal)) {
    for (const SourceSteps& source : steps_by_source(session.graph)) {
      if (source.steps[0]->compilation->source->path == named->path) return source.results;
    }
    return {};
  }
  Strings names{"all"};
  for (const Target& target : session.project.targets) names.push_back(target.name);
  for (const Arch* arch : session.project.selection) names.push_back(arch->file_name);
  const std::string guess = did_you_mean(goal, names);
  throw Failure(fmt::format("there is no target, architecture, source or output '{}'", goal),
                guess.empty() ? "choose from " + first_few(names) : guess);
}

std::string headline(const std::vector<PendingStep>& steps) {
  const auto possible =
      static_cast<size_t>(std::ranges::count(steps, Outlook::may_run, &PendingStep::outlook));
  if (steps.empty()) return "Ninja has nothing to do.\n";
  return fmt::format(
      "Ninja will run {}{}.\n", counted(steps.size() - possible, "step"),
      possible == 0 ? "" : fmt::format(", and up to {} more if results change", possible));
}

// The steps after those that they read would hide the sources, so those come first.
std::string step_lines(const std::vector<const Step*>& steps, size_t most) {
  Strings names;
  for (const bool compiles : {true, false}) {
    for (const Step* step : steps) {
      if ((step->compilation != nullptr) == compiles) names.push_back(step_name(*step));
    }
  }
  std::string text;
  for (const std::string& name : names | std::views::take(most)) text += "  " + name + "\n";
  return steps.size() > most ? fmt::format("{}  and {} more\n", text, steps.size() - most) : text;
}

std::string why_text(const std::vector<PendingStep>& steps, bool shows_all) {
  const size_t most_causes = shows_all ? std::numeric_limits<int>::max() : 12;
  const size_t most_steps = shows_all ? std::numeric_limits<int>::max() : 6;
  const std::vector<CauseGroup> groups = group_by_cause(steps);
  std::string text = headline(steps);
  for (const CauseGroup& group : groups | std::views::take(most_causes)) {
    text += fmt::format("\n{}\n{}", group.cause, step_lines(group.will_run, most_steps));
    Strings names;
    for (const Step* step : group.may_run) names.push_back(step_name(*step));
    if (!names.empty()) text += "  then perhaps " + first_few(names, most_steps / 2) + "\n";
  }
  if (groups.size() <= most_causes) return text;
  return text +
         fmt::format("\n--all lists {}.\n", counted(groups.size() - most_causes, "more cause"));
}

std::string why_json(const std::vector<CauseGroup>& groups) {
  const auto list = [](const std::vector<const Step*>& steps) {
    Json entries = Json::array();
    for (const Step* step : steps) {
      entries.push_back({{"name", step_name(*step)}, {"output", step->output}});
    }
    return entries;
  };
  Json causes = Json::array();
  for (const CauseGroup& group : groups) {
    causes.push_back({{"cause", group.cause},
                      {"will_run", list(group.will_run)},
                      {"may_run", list(group.may_run)}});
  }
  return json_document({{"format", 1}, {"causes", std::move(causes)}});
}

}  // namespace

void command_why(const Options& options) {
  const Session session(saved_options(options));
  const std::string& folder = session.layout.build_dir;
  if (const auto adoption = AdoptionRecord::load(folder); adoption && !adoption->holds(folder)) {
    print_message(
        Severity::warning,
        "the other build has changed since it was adopted, so more may run than is listed",
        fmt::format("run 'ninja -f {0} {0}' in its folder first", adopted_manifest(folder)));
  }
  const std::vector<PendingStep> steps = pending_work(
      files_of_goal(options.goal, session), session.graph, session.toolchain, session.layout);
  fmt::print("{}",
             options.json ? why_json(group_by_cause(steps)) : why_text(steps, options.shows_all));
}

}  // namespace kgen
