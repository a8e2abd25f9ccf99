// kgen report
#include <fmt/format.h>

#include <set>

#include "generator/cli/commands.h"
#include "generator/cli/saved_options.h"
#include "generator/cli/session.h"
#include "generator/cli/target_named.h"
#include "generator/graph/outputs_json.h"
#include "generator/report/functions.h"
#include "generator/report/pending_work.h"
#include "generator/report/report_json.h"
#include "generator/report/source_lookup.h"
#include "generator/report/target_steps.h"
#include "generator/report/timeline.h"
#include "generator/report/wording.h"
#include "rules/amdgpu/target_id.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

ReportForm form_of(const Options& options) {
  ReportForm form{.width = output_width(), .shows_all = options.shows_all};
  if (options.json || options.report_format == "json") form.style = ReportStyle::json;
  if (options.markdown || options.report_format == "markdown") form.style = ReportStyle::markdown;
  return form;
}

// The rows and steps that --target and --arch leave.
class Filter {
 public:
  explicit Filter(const Options& options)
      : targets_(split(join(options.targets, ","), ",")), archs_(arch_names(options.archs)) {}

  bool has_target(const std::string& name) const { return targets_.empty() || has(targets_, name); }

  template <typename ArchOrId>
  bool has_arch(const ArchOrId& arch) const {
    return archs_.empty() || std::ranges::any_of(archs_, [&](const std::string& name) {
             return names_arch(name, arch);
           });
  }

  bool has_step(const Step& step) const {
    if (step.rule->is_host_pass || step.arch == nullptr)
      return archs_.empty() || has(archs_, "host");
    return has_arch(*step.arch);
  }

  bool has_code(const std::string& target, const std::string& target_id) const {
    return has_target(target) && has_arch(TargetId::parse(target_id));
  }

  // A misspelt name must not pass for one without kernels.
  void require_known(const std::vector<ReportInput>& inputs) const {
    Strings names;
    Strings ids;
    for (const ReportInput& input : inputs) {
      names.push_back(input.target);
      append_new(ids, input.target_id);
    }
    sort_unique(names);
    for (const std::string& name : targets_) {
      if (has(names, name)) continue;
      throw Failure(fmt::format("there is no target '{}' with device code", name),
                    choice_hint(name, names, "those targets are"));
    }
    for (const std::string& name : archs_) {
      const auto is_it = [&](const std::string& id) {
        return names_arch(name, TargetId::parse(id));
      };
      if (std::ranges::any_of(ids, is_it)) continue;
      throw Failure(fmt::format("nothing is built for '{}'", name),
                    "choose from " + join(ids, ", "));
    }
  }

  const Strings& targets() const { return targets_; }

 private:
  Strings targets_;
  Strings archs_;
};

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
  Strings missing;
  std::erase_if(inputs, [&](const ReportInput& input) {
    if (is_file(input.path)) return false;
    missing.push_back(fmt::format("{} for {}", input.target, input.target_id));
    return true;
  });
  if (missing.empty()) return;
  const std::string message = "not built yet: " + first_few(missing);
  if (inputs.empty()) throw Failure(message, "run ninja first");
  print_message(Severity::warning, message, "run ninja for a full report");
}

// Returns the build's toolchain. The files can be read without it, as on another machine.
Toolchain mark_out_of_date(std::vector<ReportInput>& inputs, const Options& options) {
  try {
    const Session session(saved_options(options), [](const Diagnostics& /*unsaid*/) {});
    Strings goals;
    for (const Artifact& artifact : session.graph.artifacts) goals.push_back(artifact.path);
    // A step with a new command has a new output, so the listed one is then no step's.
    std::set<std::string> fresh;
    for (const Step& step : session.graph.steps) fresh.insert(session.layout.absolute(step.output));
    for (const PendingStep& pending :
         pending_work(goals, session.graph, session.toolchain, session.layout)) {
      if (pending.outlook != Outlook::only_starts) {
        fresh.erase(session.layout.absolute(pending.step->output));
      }
    }
    for (ReportInput& input : inputs)
      input.is_out_of_date = !fresh.contains(normal_path(input.path));
    return session.toolchain;
  } catch (const std::exception& /*reported_by_other_commands*/) {
    print_message(Severity::warning, "cannot tell which outputs are out of date",
                  "'kgen why' shows the error in the project or its toolchain");
    return {};
  }
}

void report_kernels(const Options& options, const std::string& build_dir) {
  const Filter filter(options);
  std::vector<ReportInput> inputs = code_objects_of(build_dir);
  filter.require_known(inputs);
  std::erase_if(inputs, [&](const ReportInput& input) {
    return !filter.has_code(input.target, input.target_id);
  });
  leave_out_unbuilt(inputs);
  const Toolchain toolchain = mark_out_of_date(inputs, options);
  const auto filtered = [&](Report rows) {
    std::erase_if(rows, [&](const KernelRow& row) {
      return !filter.has_code(row.target, row.target_id) ||
             !is_in_name(options.kernel, row.kernel, row.symbol);
    });
    return rows;
  };
  const Report report = filtered(build_report(inputs, toolchain));
  if (options.compare.empty()) return fmt::print("{}", render_report(report, form_of(options)));
  Report earlier = load_report(options.compare);
  // Its names may be another demangler's, or an older kgen's.
  name_kernels(earlier, toolchain);
  fmt::print("{}", render_comparison(filtered(std::move(earlier)), report, form_of(options)));
}

void report_times(const Options& options) {
  const Session session(saved_options(options));
  const Filter filter(options);
  std::set<const Step*> of_targets;
  for (const std::string& name : filter.targets()) {
    for (const TargetStep& entry : steps_of(target_named(session.project, name), session.graph)) {
      of_targets.insert(entry.step);
    }
  }
  const BuildTimes times = build_times(session.graph, session.layout, [&](const Step& step) {
    return (filter.targets().empty() || of_targets.contains(&step)) && filter.has_step(step);
  });
  if (times.all.total == 0) {
    if (times.untimed_steps > 0) throw Failure("no step has run yet", "run ninja first");
    throw Failure("no step fits those options",
                  "see the targets and architectures with 'kgen list'");
  }
  if (times.untimed_steps > 0) {
    print_message(Severity::note, fmt::format("this leaves out {} that Ninja has not run here",
                                              counted(times.untimed_steps, "step")));
  }
  fmt::print("{}", render_times(times, form_of(options)));
}

void report_timeline(const Options& options, const Layout& layout) {
  // Under a parent build, the log is the parent's.
  const std::string own_log = layout.build_dir + "/.ninja_log";
  std::vector<TimedStep> steps = read_last_build(
      is_file(own_log) ? own_log : layout.ninja_dir + "/.ninja_log", layout.ninja_dir);
  const Session session(saved_options(options));
  std::unordered_map<std::string_view, const Step*> by_output = makers_in(session.graph);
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
  fmt::print("{}", render_totals(steps, form_of(options).style));
}

}  // namespace

void command_report(const Options& options) {
  const std::string build_dir = existing_build_dir(options);
  const Layout layout = Layout::load_in_place(build_dir);
  if (options.trace) return report_timeline(options, layout);
  options.slowest ? report_times(options) : report_kernels(options, build_dir);
}

}  // namespace kgen
