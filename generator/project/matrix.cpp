#include "generator/project/matrix.h"

#include <fmt/format.h>

#include "generator/project/bounds.h"

namespace kgen {
namespace {

using Axis = std::vector<const Value*>;

std::vector<Axis> axes_of(Resolution& resolution, const Block& target, size_t& combinations) {
  std::vector<Axis> axes;
  size_t values = 0;
  for (const Value& value : target.values.each("matrix")) {
    if (++values > bounds::matrix_values) {
      resolution.diagnostics.fatal(
          value.where,
          fmt::format("this matrix passes the limit of {} values", bounds::matrix_values),
          "split the axis in two, or use 'per_source' with a glob");
    }
    if (axes.empty() || axes.back()[0]->name != value.name) axes.emplace_back();
    axes.back().push_back(&value);
  }
  for (const Axis& axis : axes) {
    const Value& first = *axis[0];
    if (resolution.options.contains(first.name)) {
      resolution.diagnostics.error(first.name_where,
                                   fmt::format("axis '{}' has the name of an option", first.name),
                                   "rename one of them");
    }
    combinations *= axis.size();
    if (combinations > bounds::matrix_size) {
      resolution.diagnostics.fatal(
          first.name_where,
          fmt::format("this matrix passes the limit of {} combinations", bounds::matrix_size),
          "drop an axis, or split the target");
    }
  }
  return axes;
}

size_t count_conditions(const Block& block) {
  auto count =
      static_cast<size_t>(std::ranges::count_if(block.values.items, [](const Value& value) {
        return value.key == "if" || value.key == "unless";
      }));
  for (const Block& child : block.children) count += count_conditions(child);
  return count;
}

bool is_excluded(Scope& scope) {
  bool excluded = false;
  for (const Block& exclusion : scope.target.each("matrix")) {
    const std::optional<bool> holds = scope.holds(exclusion);
    if (!holds) {
      scope.resolution.diagnostics.error(exclusion.where,
                                         "an exclusion cannot name an architecture",
                                         "use a 'when' block with 'skip_archs'");
    }
    excluded = excluded || holds == true;
  }
  return excluded;
}

}  // namespace

std::vector<Scope> expand_matrix(Resolution& resolution, const Block& target) {
  size_t combinations = 1;
  const std::vector<Axis> axes = axes_of(resolution, target, combinations);
  resolution.spend(combinations * (sizeof(Scope) + axes.size() * sizeof(Value*)), target.where);
  // Each combination looks each condition up among the axes' values.
  const auto values = static_cast<size_t>(std::ranges::distance(target.values.each("matrix")));
  resolution.spend(combinations * count_conditions(target) * values / 2, target.where);
  std::vector<Scope> scopes;
  for (size_t number = 0; number < combinations; ++number) {
    Scope scope{.resolution = resolution, .target = target};
    size_t stride = combinations;
    for (const Axis& axis : axes) {
      stride /= axis.size();
      scope.axes.push_back(axis[number / stride % axis.size()]);
    }
    if (is_excluded(scope)) continue;
    scope.consulted_arch = false;
    const std::optional<Value> name = scope.expand({"targets", target.name, target.where});
    if (!name && scope.consulted_arch) {
      resolution.diagnostics.error(target.where, "a target's name cannot name an architecture",
                                   "put the variable in its 'output'");
    }
    if (!name) break;
    scope.name = name->text;
    scopes.push_back(std::move(scope));
  }
  return scopes;
}

}  // namespace kgen
