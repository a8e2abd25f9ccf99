#include "generator/report/build_times.h"

#include <fmt/format.h>

#include <ranges>

#include "generator/build_dir/record.h"
#include "generator/graph/source_steps.h"
#include "generator/report/precompiled_use.h"
#include "rules/amdgpu/code_object.h"
#include "rules/amdgpu/elf.h"
#include "rules/base/compression.h"
#include "rules/base/files.h"

namespace kgen {
namespace {

using StepTimes = std::unordered_map<const Step*, Milliseconds>;

Phase phase_of(const Step& step) {
  const Recipe& recipe = step.rule->recipe;
  // These only copy what was built elsewhere.
  if (recipe.title == "MATERIALIZE" || recipe.title == "IMPORT") return Phase::other;
  if (recipe.makes == FileType::precompiled_header) return Phase::precompile;
  if (step.compilation != nullptr) {
    return step.rule->is_host_pass             ? Phase::host
           : recipe.makes == FileType::bitcode ? Phase::front_end
                                               : Phase::compile;
  }
  if (recipe.makes == FileType::code_object && recipe.title != "LTO") return Phase::link;
  return makes_device_code(step) ? Phase::back_end : Phase::other;
}

void add(PhaseTimes& times, const Step& step, Milliseconds time) {
  times.phases.at(static_cast<size_t>(phase_of(step))) += time;
  times.total += time;
}

class ChainFinder {
 public:
  ChainFinder(const Graph& graph, const StepTimes& times)
      : times_(times), makers_(makers_in(graph)) {}

  struct Link {
    // Of the longest chain that ends with a step, and the step before it there.
    Milliseconds time = 0;
    const Step* before = nullptr;
  };

  const Link& ending_at(const Step& step) {
    if (const auto known = links_.find(&step); known != links_.end()) return known->second;
    Strings needed = step.inputs;
    append(needed, step.also_reads);
    if (step.order_only_deps != nullptr) append(needed, *step.order_only_deps);
    if (step.precompiled != nullptr) needed.push_back(step.precompiled->output);
    Link link;
    for (const std::string& path : needed) {
      const auto maker = makers_.find(path);
      if (maker == makers_.end()) continue;
      const Milliseconds time = ending_at(*maker->second).time;
      if (time > link.time) link = {time, maker->second};
    }
    if (times_.contains(&step)) link.time += times_.at(&step);
    return links_[&step] = link;
  }

 private:
  const StepTimes& times_;
  std::unordered_map<std::string_view, const Step*> makers_;
  std::unordered_map<const Step*, Link> links_;
};

void find_chain(BuildTimes& result, const Graph& graph, const StepTimes& times) {
  ChainFinder finder(graph, times);
  const Step* last = nullptr;
  for (const Step& step : graph.steps) {
    if (finder.ending_at(step).time <= result.chain_time) continue;
    result.chain_time = finder.ending_at(step).time;
    last = &step;
  }
  for (; last != nullptr; last = finder.ending_at(*last).before) {
    if (times.contains(last)) result.chain.push_back({step_name(*last), times.at(last)});
  }
  std::ranges::reverse(result.chain);
}

size_t kernels_made_by(const Step& step, const Layout& layout) {
  const std::string bytes = expanded(try_read_file(layout.absolute(step.output)).value_or(""));
  return ElfFile::is_elf(bytes) ? read_code_object(bytes).kernels.size() : 0;
}

// "" unless one step generates several kernels, and takes a good share of the longest chain.
std::string partition_advice(const SourceSteps& source, const StepTimes& times,
                             Milliseconds chain_time, const Layout& layout) {
  constexpr Milliseconds shortest = 2000;
  constexpr size_t most_parts = 8;
  const Step* longest = nullptr;
  for (const Step* step : source.steps) {
    if (step->rule->recipe.title == "PARTITION") return {};
    const bool generates = phase_of(*step) == Phase::compile || phase_of(*step) == Phase::back_end;
    if (generates && times.contains(step) &&
        (longest == nullptr || times.at(step) > times.at(longest))) {
      longest = step;
    }
  }
  if (longest == nullptr || times.at(longest) < std::max(shortest, chain_time / 3)) return {};
  const size_t kernels = kernels_made_by(*longest, layout);
  if (kernels < 2) return {};
  return fmt::format(
      "'partitions: {}' would spread over as many cores the {} kernels that one step generates in "
      "{:.1f} s",
      std::min(kernels, most_parts), kernels, static_cast<double>(times.at(longest)) / 1000);
}

void advise(std::vector<Advice>& advice, std::string_view source, const std::string& text) {
  auto same = std::ranges::find(advice, text, &Advice::text);
  if (same == advice.end()) same = advice.insert(same, {.text = text});
  append_new(same->sources, std::string(source));
}

}  // namespace

BuildTimes build_times(const Graph& graph, const Layout& layout,
                       const std::function<bool(const Step&)>& is_wanted) {
  BuildTimes result;
  StepTimes times;
  for (const Step& step : graph.steps) {
    if (!is_wanted(step)) continue;
    const std::optional<Record> record = Record::load(layout, step.output);
    if (record && record->milliseconds > 0) {
      add(result.all, step, times[&step] = static_cast<Milliseconds>(record->milliseconds));
    } else {
      ++result.untimed_steps;
    }
  }
  find_chain(result, graph, times);

  std::vector<std::pair<PhaseTimes, SourceSteps>> sources;
  for (SourceSteps& source : steps_by_source(graph)) {
    std::erase_if(source.steps, [&](const Step* step) { return !times.contains(step); });
    PhaseTimes sum;
    for (const Step* step : source.steps) add(sum, *step, times.at(step));
    if (!source.steps.empty()) sources.emplace_back(sum, std::move(source));
  }
  std::ranges::sort(sources, {}, [](const auto& entry) {
    return std::pair(-entry.first.total, entry.second.label);
  });
  constexpr size_t most_advised = 10;
  for (const auto& [sum, source] : sources) {
    result.sources.push_back({std::string(source.label), sum});
    if (result.sources.size() > most_advised) continue;
    const auto is_hip = [](const Step* step) {
      return step->compilation != nullptr && step->compilation->options.language == Language::hip;
    };
    if (std::ranges::none_of(source.steps, is_hip)) continue;
    const std::string parts = partition_advice(source, times, result.chain_time, layout);
    if (!parts.empty()) advise(result.advice, source.label, parts);
    for (const Step* step : source.steps | std::views::filter(is_hip)) {
      const std::string reason = precompiled_shortfall(*step, layout);
      if (!reason.empty())
        advise(result.advice, source.label, "kept from a precompiled header: " + reason);
    }
  }
  return result;
}

}  // namespace kgen
