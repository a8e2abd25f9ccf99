// What `kgen describe` prints of a target or a source.
#pragma once

#include "generator/report/target_steps.h"

namespace kgen {

struct Subject {
  // One target, or those that compile the source.
  std::vector<const Target*> targets;
  // Absolute; empty for a whole target.
  std::string source;
  std::vector<TargetStep> steps;

  // Whether another target planned the step first.
  bool is_shared(const Step& step) const {
    return step.target != nullptr && !has(targets, step.target);
  }
};

// A place in a project file, or "command line", "driver" or "kgen".
std::string origin_of(const TracedArgument& argument);

// Its length does not grow with the number of steps, unless it `shows_all`.
std::string summary_text(const Subject& subject, const Graph& graph, const Layout& layout,
                         bool shows_all);
std::string steps_text(const Subject& subject, const Layout& layout);

}  // namespace kgen
