#include "generator/cli/describe_text.h"

#include <fmt/format.h>

#include <ranges>
#include <set>

#include "generator/cli/shell_text.h"
#include "generator/report/precompiled_use.h"
#include "generator/report/table.h"
#include "generator/report/wording.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

// Counts things, and keeps the order in which they first came.
template <typename Item>
class Tally {
 public:
  void add(const Item& item) {
    if (counts_[item]++ == 0) items.push_back(item);
  }
  size_t count(const Item& item) const { return counts_.at(item); }

  std::vector<Item> items;

 private:
  std::map<Item, size_t> counts_;
};

std::string heading(const Subject& subject) {
  const Target& target = *subject.targets[0];
  if (subject.source.empty()) {
    return fmt::format("{}: {}, from {}\n", target.name, kind_name(target.kind),
                       target.where.text());
  }
  Strings names;
  for (const Target* other : subject.targets) names.push_back(other->name);
  return fmt::format("{}: a source of {}\n", relative_path(subject.source, real_path(".")),
                     first_few(names));
}

std::string settings_text(const Subject& subject, size_t most) {
  Tally<Strings> settings;
  for (const TargetStep& entry : subject.steps) {
    if (entry.step->rule->recipe.makes == FileType::precompiled_header) continue;
    for (const TracedArgument& argument : trace_command(entry)) {
      if (argument.key.empty() || argument.key == "archs" || argument.key == "sources") continue;
      settings.add({argument.text, std::string(argument.key), origin_of(argument)});
    }
  }
  if (settings.items.empty()) return {};
  Table table{.columns = {{"Steps", true}, {"Key"}, {"From"}, {"Argument"}}};
  for (const Strings& cells : settings.items | std::views::take(most)) {
    table.rows.push_back({std::to_string(settings.count(cells)), cells[1], cells[2], cells[0]});
  }
  const size_t more = settings.items.size() - table.rows.size();
  return "\n  " + join(split(table.aligned(), "\n"), "\n  ") +
         (more > 0 ? fmt::format("\n  and {} more\n", more) : "\n");
}

std::string precompiled_text(const Subject& subject, const Layout& layout, size_t most) {
  size_t compiles = 0;
  size_t users = 0;
  Tally<std::string> reasons;
  for (const TargetStep& entry : subject.steps) {
    const Step& step = *entry.step;
    if (step.compilation == nullptr || step.compilation->options.language != Language::hip)
      continue;
    ++compiles;
    const std::string reason = why_not_precompiled(step) + why_refused(step, layout);
    if (reason.empty()) {
      ++users;
    } else {
      reasons.add(reason);
    }
  }
  if (compiles == 0) return {};
  std::string text =
      fmt::format("  Precompiled headers: for {} of {}\n", users, counted(compiles, "HIP compile"));
  for (const std::string& reason : reasons.items | std::views::take(most)) {
    text += fmt::format("    none for {}: {}\n", reasons.count(reason), reason);
  }
  return text;
}

std::string step_text(const TargetStep& entry, const Subject& subject, const Layout& layout) {
  const Step& step = *entry.step;
  const Strings command = command_of(step.rule->recipe, step);
  Strings lines{step_name(step), "output: " + step.output};
  if (subject.is_shared(step)) {
    lines.push_back("shared with: " + step.target->name);
  } else if (subject.targets.size() > 1 && step.target != nullptr) {
    lines.push_back("target: " + step.target->name);
  }
  lines.push_back(
      command.empty() || cache_role_of(step).dyndep != nullptr
          ? fmt::format("command: none; kgen's '{}' action does the work", step.rule->action)
          : "command: " + shell_text(command));
  if (step.precompiled != nullptr) {
    lines.push_back(fmt::format("precompiled header: {}, up to {}", step.precompiled->output,
                                step.precompiled->label));
    const std::string refusal = why_refused(step, layout);
    if (!refusal.empty()) lines.push_back("it was refused: " + refusal);
  } else if (step.compilation != nullptr) {
    lines.push_back("no precompiled header: " + why_not_precompiled(step));
  }
  Table table{.columns = {{"Argument"}, {"Key"}, {"From"}}};
  for (const TracedArgument& argument : trace_command(entry)) {
    if (!argument.key.empty()) {
      table.rows.push_back({argument.text, std::string(argument.key), origin_of(argument)});
    }
  }
  if (!table.rows.empty()) append(lines, split(table.aligned(), "\n"));
  return join(lines, "\n  ");
}

}  // namespace

std::string origin_of(const TracedArgument& argument) {
  if (argument.key.empty()) return argument.is_from_driver ? "driver" : "kgen";
  return argument.where.file != nullptr ? argument.where.text() : "command line";
}

std::string summary_text(const Subject& subject, const Graph& graph, const Layout& layout,
                         bool shows_all) {
  if (subject.steps.empty()) return heading(subject) + "It has no steps here.\n";
  const size_t most = shows_all ? std::numeric_limits<int>::max() : 6;
  Tally<std::string> archs;
  Tally<std::string> sources;
  Tally<std::string> titles;
  std::set<std::string_view> made;
  for (const TargetStep& entry : subject.steps) {
    const Step& step = *entry.step;
    if (step.arch != nullptr) archs.add(step.arch->text);
    if (step.compilation != nullptr && subject.source.empty()) sources.add(step.label);
    titles.add(std::string(step.rule->recipe.title));
    made.insert(step.output);
    made.insert(step.also_writes.begin(), step.also_writes.end());
  }
  std::ranges::sort(archs.items);
  Strings outputs;
  for (const Artifact& artifact : graph.artifacts) {
    if (made.contains(artifact.path)) outputs.push_back(artifact.output->path);
  }
  Strings steps;
  for (const std::string& title : titles.items) {
    steps.push_back(fmt::format("{} {}", titles.count(title), title));
  }
  const auto line = [](const char* name, const Strings& items, size_t shown) {
    return items.empty() ? "" : fmt::format("  {}: {}\n", name, first_few(items, shown));
  };
  return heading(subject) + line("Architectures", archs.items, 2 * most) +
         line("Sources", sources.items, most) + line("Outputs", outputs, most) +
         line("Steps", steps, steps.size()) + precompiled_text(subject, layout, most) +
         settings_text(subject, 5 * most);
}

std::string steps_text(const Subject& subject, const Layout& layout) {
  Strings steps;
  for (const TargetStep& entry : subject.steps) steps.push_back(step_text(entry, subject, layout));
  return fmt::format(
      "Commands run in {}. Arguments that no table lists are from kgen or clang's driver.\n\n{}\n",
      layout.ninja_dir, join(steps, "\n\n"));
}

}  // namespace kgen
