// What the next run of Ninja will do, and why. It changes nothing in the build folder.
#pragma once

#include "generator/build_dir/layout.h"
#include "generator/graph/graph.h"

namespace kgen {

enum class Outlook : std::uint8_t {
  // An input has only a later mtime, so the step starts and finds nothing to do.
  only_starts,
  // Only if an earlier step's result comes out changed.
  may_run,
  runs
};

struct PendingStep {
  const Step* step = nullptr;
  Outlook outlook = Outlook::runs;
  // Sentences, its own or those of the steps before it.
  Strings causes;
};

// `goals` are paths from Ninja's folder. Each step comes after those that it reads.
std::vector<PendingStep> pending_work(const Strings& goals, const Graph& graph,
                                      const Toolchain& toolchain, const Layout& layout);

struct CauseGroup {
  std::string cause;
  std::vector<const Step*> will_run;
  std::vector<const Step*> may_run;
};

// The one with the most steps comes first. A step is under each of its causes.
std::vector<CauseGroup> group_by_cause(const std::vector<PendingStep>& steps);

}  // namespace kgen
