// kgen report
#include <fmt/format.h>

#include <set>

#include "generator/cli/commands.h"
#include "generator/cli/saved_options.h"
#include "generator/cli/session.h"
#include "generator/cli/terminal.h"
#include "generator/graph/outputs_json.h"
#include "generator/report/report_json.h"
#include "generator/report/target_steps.h"
#include "generator/report/timeline.h"
#include "rules/amdgpu/target_id.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

ReportStyle style_of(const Options& options) {
  if (options.json || options.report_format == "json") return ReportStyle::json;
  if (options.markdown || options.report_format == "markdown") return ReportStyle::markdown;
  return ReportStyle::table;
}

std::vector<ReportInput> code_objects_of(const std::string& build_dir) {
  const OutputList list = read_outputs_json(build_dir);
  std::set<std::string_view> products;
  for (const ListedOutput& output : list.outputs) products.insert(output.path);
  std::vector<ReportInput> inputs;
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const ListedOutput& output : list.outputs) {
    for (const ListedCodeObject& file : output.code_objects) {
      // What a bundle only collects is reported under the target that makes it.
      const bool is_collected = file.path != output.path && products.contains(file.path);
      if (!is_collected && file.target_id != spirv_chip &&
          seen.emplace(output.target, file.path).second) {
        inputs.push_back({output.target, file.target_id, join_path(build_dir, file.path)});
      }
    }
  }
  return inputs;
}

void leave_out_unbuilt(std::vector<ReportInput>& inputs) {
  constexpr size_t most_named = 10;
  Strings missing;
  std::erase_if(inputs, [&](const ReportInput& input) {
    if (is_file(input.path)) return false;
    missing.push_back(fmt::format("{} for {}", input.target, input.target_id));
    return true;
  });
  if (missing.empty()) return;
  const size_t count = missing.size();
  missing.resize(std::min(count, most_named));
  std::string message = "not built yet: " + join(missing, ", ");
  if (count > most_named) message += fmt::format(" and {} more", count - most_named);
  if (inputs.empty()) throw Failure(message, "run ninja first");
  Diagnostics diagnostics;
  diagnostics.add(
      {.severity = Severity::warning, .message = message, .hint = "run ninja for a full report"});
  print_diagnostics(diagnostics);
}

void report_timeline(const Options& options, const Layout& layout) {
  // Under a parent build, the log is the parent's.
  const std::string own_log = layout.build_dir + "/.ninja_log";
  std::vector<TimedStep> steps = read_last_build(
      is_file(own_log) ? own_log : layout.ninja_dir + "/.ninja_log", layout.ninja_dir);
  const Session session(saved_options(options));
  std::unordered_map<std::string_view, const Step*> by_output;
  for (const Step& step : session.graph.steps) by_output[step.output] = &step;
  for (TimedStep& timed : steps) {
    const Step* step = by_output[timed.output];
    if (step == nullptr) continue;
    timed.title = step->rule->recipe.title;
    timed.name = step_name(*step);
    if (step->arch != nullptr) timed.target_id = step->arch->text;
    if (step->target != nullptr) timed.target = step->target->name;
  }
  std::string file = options.trace.value_or("");
  if (file == "-") return fmt::print("{}", trace_json(steps));
  if (file.empty()) file = relative_path(layout.build_dir + "/trace.json", real_path("."));
  write_file(real_path(file), trace_json(steps));
  fmt::print(stderr, "Wrote {}; open it in Perfetto\n", file);
  fmt::print("{}", render_totals(steps, style_of(options)));
}

}  // namespace

void command_report(const Options& options) {
  const std::string build_dir = existing_build_dir(options);
  const Layout layout = Layout::load_in_place(build_dir);
  if (options.trace) return report_timeline(options, layout);
  std::vector<ReportInput> inputs = code_objects_of(build_dir);
  leave_out_unbuilt(inputs);
  const Report report = build_report(inputs);
  fmt::print("{}", options.compare.empty() ? render_report(report, style_of(options))
                                           : render_comparison(load_report(options.compare), report,
                                                               style_of(options)));
}

}  // namespace kgen
