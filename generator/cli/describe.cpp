// kgen describe
#include <fmt/format.h>

#include "generator/cli/commands.h"
#include "generator/cli/session.h"
#include "generator/cli/shell_text.h"
#include "generator/cli/target_named.h"
#include "generator/cli/terminal.h"
#include "generator/graph/graph.h"
#include "generator/pch/facts.h"
#include "generator/project/scalars.h"
#include "generator/report/json_parts.h"
#include "generator/report/table.h"
#include "generator/report/target_steps.h"
#include "rules/base/failure.h"

namespace kgen {
namespace {

std::string origin_of(const TracedArgument& argument) {
  if (argument.key.empty()) return argument.is_from_driver ? "driver" : "kgen";
  return argument.where.file != nullptr ? argument.where.text() : "command line";
}

// Empty for a step that uses one, or compiles no source.
std::string why_not_precompiled(const Step& step) {
  if (step.compilation == nullptr || step.precompiled != nullptr) return "";
  if (!step.compilation->obstacle.empty()) return step.compilation->obstacle;
  return "too few sources share its flags and first includes for one to pay";
}

std::string step_json(const TargetStep& entry, const Target& target, const Layout& /*layout*/) {
  const Step& step = *entry.step;
  Strings arguments;
  for (const TracedArgument& argument : trace_command(entry)) {
    arguments.push_back(as_json::object({{"text", as_json::text(argument.text)},
                                         {"origin", as_json::text(origin_of(argument))},
                                         {"key", as_json::text_or_null(argument.key)}}));
  }
  as_json::Members members{
      {"name", as_json::text(step_name(step))},
      {"target_id", step.arch != nullptr ? as_json::text(step.arch->text) : "null"},
      {"inputs", as_json::texts(step.inputs)},
      {"output", as_json::text(step.output)},
      {"command", as_json::texts(command_of(step.rule->recipe, step))},
      {"arguments", as_json::array(arguments)}};
  if (step.target != nullptr && step.target != &target) {
    members.emplace_back("shared_with", as_json::text(step.target->name));
  }
  if (step.compilation != nullptr) {
    members.emplace_back("precompiled_header", step.precompiled != nullptr
                                                   ? as_json::text(step.precompiled->output)
                                                   : "null");
    members.emplace_back("why_not_precompiled", as_json::text_or_null(why_not_precompiled(step)));
  }
  return as_json::object(members);
}

std::string step_text(const TargetStep& entry, const Target& target, const Layout& layout) {
  const Step& step = *entry.step;
  const Strings command = command_of(step.rule->recipe, step);
  Strings lines{step_name(step), "output: " + step.output};
  if (step.target != nullptr && step.target != &target) {
    lines.push_back("shared with: " + step.target->name);
  }
  lines.push_back(
      command.empty() || cache_role_of(step).dyndep != nullptr
          ? fmt::format("command: none; kgen's '{}' action does the work", step.rule->action)
          : "command: " + shell_text(command));
  if (step.precompiled != nullptr) {
    lines.push_back(fmt::format("precompiled header: {}, up to {}", step.precompiled->output,
                                step.precompiled->label));
    const auto facts = PrecompiledFacts::load(layout.absolute(step.precompiled->output));
    if (facts && !facts->obstacle.empty()) lines.push_back("it was refused: " + facts->obstacle);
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

void command_describe(const Options& options) {
  const Session session(options);
  const Target& target = target_named(session.project, options.target);
  print_diagnostics(session.diagnostics);
  Strings steps;
  for (const TargetStep& entry : steps_of(target, session.graph)) {
    steps.push_back((options.json ? step_json : step_text)(entry, target, session.layout));
  }
  if (options.json) {
    return fmt::print("{}",
                      as_json::document({{"format", "1"},
                                         {"target", as_json::text(target.name)},
                                         {"kind", as_json::text(kind_name(target.kind))},
                                         {"origin", as_json::text(target.where.text())},
                                         {"directory", as_json::text(session.layout.ninja_dir)},
                                         {"steps", as_json::array(steps)}}));
  }
  fmt::print("{}: {}, from {}\n", target.name, kind_name(target.kind), target.where.text());
  if (steps.empty()) return fmt::print("It is skipped, and has no steps.\n");
  fmt::print(
      "Commands run in {}. Arguments that no table lists are from kgen or clang's driver.\n\n{}\n",
      session.layout.ninja_dir, join(steps, "\n\n"));
}

}  // namespace kgen
