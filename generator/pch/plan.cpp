#include "generator/pch/plan.h"

#include <fmt/format.h>

#include "generator/build_dir/sorted_table.h"
#include "generator/pch/header_cost.h"
#include "generator/pch/header_tree.h"
#include "rules/tools/shortcut_flags.h"

namespace kgen {

namespace {

std::string obstacle_in(const CompileOptions& options, const Toolchain& toolchain) {
  if (options.language != Language::hip) return "only HIP's headers are slow enough to gain";
  if (options.is_spirv) return "SPIR-V records its command";
  if (options.debug) return "'debug' would record other file names";
  std::string flag = obstacle_to(Shortcut::precompiled_header, options.flags.words());
  if (flag.empty()) flag = toolchain.configured_flag;
  return flag.empty() ? "" : fmt::format("'{}' is not known to be safe with one", flag);
}

}  // namespace

void ShortcutPlanner::examine(Compilation& compilation, Emit emit, bool has_generated_headers) {
  const CompileOptions& options = compilation.options;
  if (compilation.obstacle.empty()) compilation.obstacle = obstacle_in(options, builder_.toolchain);
  if (!compilation.obstacle.empty()) return;
  SourceOpening opening = scanner_.opening(compilation.path, SearchPath::of(options.flags.words()));
  compilation.leading_includes = std::move(opening.includes);
  // Generated files may not exist yet, and the graph should not change once they do.
  const bool is_heavy = has_generated_headers || header_cost::is_worth_splitting(opening.size);
  compilation.splits = is_heavy && emit == Emit::object && !options.for_host &&
                       obstacle_to(Shortcut::split, options.flags.words()).empty();
}

void ShortcutPlanner::add_steps() { plan_precompiled_headers(builder_, scanner_); }

void ShortcutPlanner::add_table() {
  Strings lines;
  for (const Step& step : builder_.graph.steps) {
    if (step.precompiled == nullptr) continue;
    lines.push_back(fmt::format("{}\t{}\t{}", step.output, step.precompiled->output,
                                cache_role_of(step).precompiled_gate));
  }
  builder_.graph.files[builder_.layout.in_state(state::precompiled_plan)] =
      sorted_table(std::move(lines));
}

}  // namespace kgen
