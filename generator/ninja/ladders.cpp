#include "generator/ninja/ladders.h"

#include <bit>

#include "generator/graph/source_steps.h"

namespace kgen {
namespace {

// Each rung costs every run of Ninja a look at a file. The compiles form groups of 1, 2, 4 and so
// on, and each group goes one rung higher than the next, so that its later steps go first too.
constexpr size_t most_ladders = 31;

constexpr StatePath rung_files{".kgen/rungs/"};

// The costliest first, without those that are no costlier than the ones left out.
std::vector<const Step*> costliest_compiles(const Graph& graph) {
  std::vector<std::pair<int, size_t>> ranked;
  for (size_t index = 0; index < graph.steps.size(); ++index) {
    const Step& step = graph.steps[index];
    if (step.compilation != nullptr) ranked.emplace_back(-step.priority, index);
  }
  const size_t count = std::min(ranked.size(), most_ladders + 1);
  std::ranges::partial_sort(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(count));
  std::vector<const Step*> steps;
  for (size_t rank = 0; rank < count && ranked[rank].first < ranked[count - 1].first; ++rank) {
    steps.push_back(&graph.steps[ranked[rank].second]);
  }
  return steps;
}

class StepReaders {
 public:
  explicit StepReaders(const Graph& graph) {
    readers_.reserve(graph.steps.size());
    for (const Step& step : graph.steps) {
      // A dyndep file names its inputs, and only when a cache lacks its output.
      if (cache_role_of(step).dyndep != nullptr) continue;
      for (const Strings* paths : {&step.inputs, &step.also_reads}) {
        for (const std::string& path : *paths) readers_.emplace(path, &step);
      }
    }
  }

  std::vector<const Step*> of(const Step& step) const {
    std::vector<const Step*> steps;
    const auto add = [&](const std::string& path) {
      const auto [first, last] = readers_.equal_range(path);
      for (auto entry = first; entry != last; ++entry) steps.push_back(entry->second);
    };
    add(step.output);
    std::ranges::for_each(step.also_writes, add);
    return steps;
  }

  // As Ninja counts it: the edges on the longest way from this one to a goal.
  size_t height_of(const Step& step) {
    if (const auto known = heights_.find(&step); known != heights_.end()) return known->second;
    size_t height = 0;
    for (const Step* reader : of(step)) height = std::max(height, height_of(*reader));
    return heights_[&step] = height + 1;
  }

  const Step* highest_of(const Step& step) {
    const std::vector<const Step*> steps = of(step);
    const auto height = [this](const Step* reader) { return height_of(*reader); };
    return steps.empty() ? nullptr : std::ranges::max(steps, {}, height);
  }

 private:
  std::unordered_multimap<std::string_view, const Step*> readers_;
  std::unordered_map<const Step*, size_t> heights_;
};

// Whether the step does more of the compile's work, as a back end does.
bool continues(const Step& step, const Step& compile) {
  const bool is_device_work =
      makes_device_code(step) && step.rule->recipe.makes != FileType::code_object;
  return step.arch == compile.arch && step.label == compile.label &&
         (is_device_work || step.rule->is<BackEndSpec>());
}

}  // namespace

std::vector<Ladder> plan_ladders(const Graph& graph, const Layout& layout) {
  const std::vector<const Step*> costliest = costliest_compiles(graph);
  if (costliest.empty()) return {};
  StepReaders readers(graph);
  size_t highest = 0;
  for (const Step& step : graph.steps) {
    if (step.compilation != nullptr) highest = std::max(highest, readers.height_of(step));
  }

  std::vector<Ladder> ladders;
  size_t rung_count = 0;
  const auto group_of = [](size_t rank) { return static_cast<size_t>(std::bit_width(rank)); };
  for (size_t rank = 1; rank <= costliest.size(); ++rank) {
    const Step& compile = *costliest[rank - 1];
    const Step* last = &compile;
    Ladder ladder{.top = readers.highest_of(compile)};
    if (ladder.top == nullptr) continue;
    while (continues(*ladder.top, compile) && readers.highest_of(*ladder.top) != nullptr) {
      ladder.foot.clear();
      for (const Step* reader : readers.of(*last)) {
        const bool is_beside = has(readers.of(*reader), readers.highest_of(*ladder.top));
        if (is_beside && continues(*reader, compile)) ladder.foot.push_back(reader->output);
      }
      last = ladder.top;
      ladder.top = readers.highest_of(*last);
    }
    if (ladder.foot.empty()) ladder.foot.push_back(compile.output);
    const size_t wanted = highest + 1 + group_of(costliest.size()) - group_of(rank);
    for (size_t height = readers.height_of(compile); height < wanted; ++height) {
      ladder.rungs.push_back(layout.in_state(rung_files, std::to_string(++rung_count)));
    }
    ladders.push_back(std::move(ladder));
  }
  return ladders;
}

}  // namespace kgen
