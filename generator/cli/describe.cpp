// kgen describe
#include <fmt/format.h>

#include <memory>
#include <set>

#include "generator/cli/commands.h"
#include "generator/cli/describe_text.h"
#include "generator/cli/saved_options.h"
#include "generator/cli/session.h"
#include "generator/cli/target_named.h"
#include "generator/graph/source_steps.h"
#include "generator/report/json.h"
#include "generator/report/precompiled_use.h"
#include "generator/report/source_lookup.h"
#include "generator/report/wording.h"

namespace kgen {
namespace {

bool builds_for(const Session& session, const std::string& name) {
  return std::ranges::any_of(session.graph.steps, [&](const Step& step) {
    return step.arch != nullptr && names_arch(name, *step.arch);
  });
}

// --arch narrows down what the build has, or else chooses the architectures as it does for kgen.
// `filter` is left with the names that steps must have.
std::unique_ptr<Session> open_session(const Options& asked, Strings& filter) {
  Strings devices = filter;
  std::erase(devices, "host");
  Options options = asked.reads_build ? saved_options(asked) : asked;
  options.target = asked.target;
  if (asked.reads_build) {
    auto built = std::make_unique<Session>(options);
    const auto is_built = [&](const std::string& name) { return builds_for(*built, name); };
    if (std::ranges::all_of(devices, is_built)) return built;
  }
  options.archs = devices;
  auto session = std::make_unique<Session>(options);
  if (devices.empty()) return session;
  for (const Arch* arch : session->project.selection) filter.push_back(arch->text);
  return session;
}

bool passes(const Step& step, const Strings& filter) {
  if (filter.empty()) return true;
  if (step.rule->is_host_pass) return has(filter, "host");
  return step.arch == nullptr || std::ranges::any_of(filter, [&](const std::string& name) {
           return names_arch(name, *step.arch);
         });
}

Subject subject_named(const Options& options, const Project& project) {
  const bool is_target = std::ranges::count(project.targets, options.target, &Target::name) > 0;
  if (!is_target && options.source.empty()) {
    const bool is_path = options.target.find_first_of("./") != std::string::npos;
    if (is_path || find_source(project, options.target)) {
      NamedSource source = source_named(project, options.target);
      return {std::move(source.targets), std::move(source.path)};
    }
  }
  const Target& target = target_named(project, options.target);
  return {{&target},
          options.source.empty() ? "" : source_named(project, options.source, &target).path};
}

void add_steps(Subject& subject, const Graph& graph, const Strings& filter) {
  std::set<const Step*> of_source;
  for (const SourceSteps& source : steps_by_source(graph)) {
    if (source.steps[0]->compilation->source->path != subject.source) continue;
    of_source.insert(source.steps.begin(), source.steps.end());
  }
  for (const Target* target : subject.targets) {
    for (const TargetStep& entry : steps_of(*target, graph)) {
      const bool belongs = subject.source.empty() || of_source.erase(entry.step) > 0;
      if (belongs && passes(*entry.step, filter)) subject.steps.push_back(entry);
    }
  }
}

Json step_json(const TargetStep& entry, const Subject& subject) {
  const Step& step = *entry.step;
  Json json{{"name", step_name(step)},
            {"target_id", step.arch != nullptr ? Json(step.arch->text) : Json()},
            {"inputs", step.inputs},
            {"output", step.output},
            {"command", command_of(step.rule->recipe, step)},
            {"arguments", Json::array()}};
  for (const TracedArgument& argument : trace_command(entry)) {
    json["arguments"].push_back({{"text", argument.text},
                                 {"origin", origin_of(argument)},
                                 {"key", text_or_null(argument.key)}});
  }
  if (subject.is_shared(step)) json["shared_with"] = step.target->name;
  if (step.compilation != nullptr) {
    json["precompiled_header"] =
        step.precompiled != nullptr ? Json(step.precompiled->output) : Json();
    json["why_not_precompiled"] = text_or_null(why_not_precompiled(step));
  }
  return json;
}

std::string subject_json(const Subject& subject, const Layout& layout) {
  const Target& target = *subject.targets[0];
  Json json{{"format", 1},
            {"target", target.name},
            {"kind", kind_name(target.kind)},
            {"origin", target.where.text()},
            {"directory", layout.ninja_dir}};
  if (!subject.source.empty()) {
    json["source"] = subject.source;
    for (const Target* other : subject.targets) json["targets"].push_back(other->name);
  }
  json["steps"] = Json::array();
  for (const TargetStep& entry : subject.steps) json["steps"].push_back(step_json(entry, subject));
  return json_document(json);
}

}  // namespace

void command_describe(const Options& options) {
  constexpr size_t most_steps = 12;
  Strings filter = arch_names(options.archs);
  const std::unique_ptr<Session> session = open_session(options, filter);
  Subject subject = subject_named(options, session->project);
  print_diagnostics(session->diagnostics);
  add_steps(subject, session->graph, filter);
  if (options.json) return fmt::print("{}", subject_json(subject, session->layout));

  fmt::print("{}", summary_text(subject, session->graph, session->layout, options.shows_all));
  if (subject.steps.empty()) return;
  const bool is_narrowest = !subject.source.empty() && !filter.empty();
  if (options.shows_all || is_narrowest || subject.steps.size() <= most_steps) {
    return fmt::print("\n{}", steps_text(subject, session->layout));
  }
  fmt::print("\nTo see commands, {}, or pass --all for all {}.\n",
             subject.source.empty() ? "name a source" : "choose an architecture with --arch",
             counted(subject.steps.size(), "step"));
}

}  // namespace kgen
