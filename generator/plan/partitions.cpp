#include "generator/plan/partitions.h"

#include <fmt/format.h>

#include "generator/partition/steps.h"
#include "generator/plan/plain_calls.h"
#include "generator/project/bounds.h"
#include "rules/base/failure.h"
#include "rules/tools/llvm_link.h"
#include "rules/tools/shortcut_flags.h"

namespace kgen {
namespace {

// Less bitcode than this is generated sooner than a few more compilers start.
constexpr size_t least_heavy_bytes = 32'000;

struct Request {
  size_t count = 1;
  // Null if the command line asks.
  const Value* key = nullptr;
};

Request request_in(const Planner& planner, const Values& settings) {
  if (planner.options.plain) return {};
  if (planner.options.partitions > bounds::partitions) {
    throw Failure(fmt::format("--partitions cannot be {}", planner.options.partitions),
                  fmt::format("give a number from 1, which is off, to {}", bounds::partitions));
  }
  const Value* key = settings.find("partitions");
  return {key != nullptr ? std::stoul(key->text) : static_cast<size_t>(planner.options.partitions),
          key};
}

// Returns whether the partitions can be made, and warns if `obstacle` prevents them.
bool is_granted(Planner& planner, const Request& request, const std::string& obstacle) {
  if (request.count > 1 && !obstacle.empty()) {
    planner.warnings.push_back(
        {.severity = Severity::warning,
         .where = request.key != nullptr ? request.key->where : Location(),
         .message = fmt::format("some code is generated without partitions: {}", obstacle),
         .hint =
             "the code is right all the same; 'partitions: 1' on its target ends this warning"});
  }
  return request.count > 1 && obstacle.empty();
}

std::string obstacle_in(Planner& planner, const Values& settings, Shortcut shortcut) {
  if (planner.options.remote) return "--remote is set";
  if (settings.is_on("minimize")) return "'minimize' strips what 'kgen verify' would compare";
  Strings flags = user_flags(planner, settings, false).words();
  // The module records its formats, and MERGE keeps their table single.
  std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-mprintf-kind="); });
  std::string flag = obstacle_to(shortcut, flags);
  if (flag.empty()) flag = planner.toolchain.configured_flag;
  return flag.empty() ? "" : fmt::format("'{}' is not known to be safe with them", flag);
}

// A setting for many targets or sources is meant for those that it fits.
bool is_meant_for_other_language(const Planner& planner, const Request& request, const Arch* arch) {
  if (request.key == nullptr) return false;
  const auto is_hip_source = [](const Source& source) { return is_hip(&source); };
  return request.key->place == places::source ||
         (request.key->place == places::target &&
          std::ranges::none_of(planner.target().content_for(arch)->sources, is_hip_source));
}

std::string link_obstacle(Planner& planner, const Unit& unit, size_t modules, bool is_hip_lto) {
  const Values& settings = unit.settings(planner.target());
  if (!is_hip_lto || settings.find("device_link_flags") != nullptr) {
    return "its link has another pipeline, 'minimize', 'device_link_flags' or more than HIP";
  }
  if (modules > 1 && planner.toolchain.program(Tool::llvm_link).problem) {
    return "the toolchain has no llvm-link";
  }
  std::string obstacle = obstacle_in(planner, settings, Shortcut::precompiled_header);
  for (const Source* source : unit.sources) {
    if (obstacle.empty())
      obstacle = obstacle_in(planner, *source->settings, Shortcut::precompiled_header);
  }
  return obstacle;
}

// `whole` reads the module. Each new step is a copy of it with another rule and other inputs.
std::string add_steps(Planner& planner, const Step& whole, const PlainCall& call,
                      const Request& request, CutOptions cut, Rule codegen) {
  const auto add = [&](const Rule* rule, Strings inputs) {
    Step step = whole;
    step.rule = rule;
    step.inputs = std::move(inputs);
    return planner.add(std::move(step));
  };
  cut.count = request.count;
  const PartitionSpec spec{cut, request.key != nullptr ? 0 : least_heavy_bytes};
  const size_t known_steps = planner.graph.steps.size();
  const std::string first = add(planner.rule(Rule::of(spec, print_module(call))), whole.inputs);
  if (planner.graph.steps.size() > known_steps) {
    planner.graph.steps.back().also_writes = later_parts(first, cut.count);
  }
  const Rule* const codegen_rule = planner.rule(std::move(codegen));
  Strings objects{add(codegen_rule, {first})};
  for (const std::string& part : later_parts(first, cut.count))
    objects.push_back(add(codegen_rule, {part}));
  const MergePartsSpec merge{cut.exports == Exports::all_but_hidden};
  return add(planner.rule(Rule::of(merge, merge_parts(planner.toolchain))), std::move(objects));
}

}  // namespace

bool is_partitioned(Planner& planner, const Compilation& compilation, const Arch* arch, Emit emit) {
  const CompileOptions& options = compilation.options;
  const Values& settings = *compilation.source->settings;
  const Request request = request_in(planner, settings);
  if (request.count == 1 || options.for_host || options.is_spirv || emit != Emit::object) {
    return false;
  }
  if (options.language != Language::hip) {
    return is_meant_for_other_language(planner, request, arch) &&
           is_granted(planner, request, "it is not HIP");
  }
  return is_granted(planner, request, obstacle_in(planner, settings, Shortcut::split));
}

std::string plan_back_end(Planner& planner, Step back_end, const Compilation& compilation,
                          const PlainCall& call, Hash cuid) {
  if (!is_partitioned(planner, compilation, back_end.arch, Emit::object)) {
    return planner.add(std::move(back_end));
  }
  const bool drops_functions =
      has(call.compiler, "-amdgpu-internalize-symbols") && call.optimisation_level() != "0";
  return add_steps(
      planner, back_end, call, request_in(planner, *compilation.source->settings),
      {.exports = drops_functions ? Exports::variables : Exports::everything, .module_id = cuid},
      Rule::of(PartCodegenSpec(), back_end.rule->recipe));
}

Strings partition_link(Planner& planner, const Unit& unit, Strings modules, const PlainCall& call,
                       bool is_hip_lto) {
  // The link generates the code of all its sources, so it takes the highest of their numbers.
  Request request = request_in(planner, unit.settings(planner.target()));
  for (const Source* source : unit.sources) {
    const Request own = request_in(planner, *source->settings);
    if (own.count > request.count) request = own;
  }
  const bool is_meant = is_hip_lto || std::ranges::any_of(unit.sources, is_hip) ||
                        is_meant_for_other_language(planner, request, unit.arch);
  if (request.count == 1 || modules.empty() || !is_meant ||
      !is_granted(planner, request, link_obstacle(planner, unit, modules.size(), is_hip_lto))) {
    return modules;
  }
  if (modules.size() > 1) {
    modules = {planner.add(planner.step(link_bitcode(planner.toolchain), modules, unit.arch))};
  }
  const Step whole = planner.step(nullptr, std::move(modules), unit.arch);
  return {add_steps(planner, whole, call, request, {.exports = Exports::all_but_hidden},
                    Rule::of(PartCodegenSpec{ir_converter(call)},
                             generate_linked_part(planner.toolchain, call)))};
}

}  // namespace kgen
